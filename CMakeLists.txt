cmake_minimum_required(VERSION 3.22)
project(tickwire VERSION 0.1.0 DESCRIPTION "A networked Entity Component System" LANGUAGES CXX)

option(TICKWIRE_BUILD_PROGRAMS "Build tickwire-server, tickwire-client and the examples"
       ${PROJECT_IS_TOP_LEVEL})
option(TICKWIRE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TICKWIRE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TICKWIRE_HTTP "Build HTTP and WebSocket, on Boost.Beast" ON)
option(TICKWIRE_VIEWER "Build the viewer into the server, if Node.js and npm are found" ON)
option(TICKWIRE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

macro(tickwire_find)
  find_package(${ARGN} REQUIRED)
endmacro()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/page.cmake)
include(cmake/viewer.cmake)

foreach(module proto common/ecs common/schema common/replication common/recording common/net
               common/cli server client harness examples)
  add_subdirectory(${module})
endforeach()
include(cmake/package.cmake)

if(TICKWIRE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TICKWIRE_BUILD_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
