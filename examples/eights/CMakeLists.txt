# The game of docs/start/tutorial.md. Copy this folder, and build it against an installed Tickwire.
cmake_minimum_required(VERSION 3.22)
project(eights LANGUAGES CXX)

if(NOT TARGET tickwire::server)
  find_package(tickwire 1.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_library(eights-rules rules.cpp)
target_link_libraries(eights-rules PUBLIC tickwire::server)

add_executable(eights-server server.cpp)
target_link_libraries(eights-server PRIVATE eights-rules)

add_executable(eights-client client.cpp)
target_link_libraries(eights-client PRIVATE tickwire::client)

add_executable(eights-bots bots.cpp)
target_link_libraries(eights-bots PRIVATE tickwire::client)

add_executable(eights-test test.cpp)
target_link_libraries(eights-test PRIVATE eights-rules tickwire::harness GTest::gmock_main)
