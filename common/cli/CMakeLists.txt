# The client library needs no command line.
if(NOT TICKWIRE_BUILD_SERVER AND NOT TICKWIRE_BUILD_PROGRAMS)
  tickwire_library(cli PUBLIC tickwire_ecs spdlog::spdlog EXCLUDE src/command_line.cpp)
  return()
endif()

tickwire_library(cli PUBLIC tickwire_ecs spdlog::spdlog PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
                 INTERNAL platform)
target_compile_definitions(tickwire_cli PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Nothing here is on the way of a tick, and CLI11 is slow to optimize.
  target_compile_options(tickwire_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
