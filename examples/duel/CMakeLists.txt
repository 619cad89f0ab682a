# A shooter with Box2D. Copy this folder, and build it against an installed Tickwire.
cmake_minimum_required(VERSION 3.22)
project(duel LANGUAGES CXX)

if(NOT TARGET tickwire::server)
  find_package(tickwire 1.1 REQUIRED)
endif()
find_package(box2d 2.4 REQUIRED)
find_package(GTest REQUIRED)

add_library(duel-shared movement.cpp physics.cpp)
target_link_libraries(duel-shared PUBLIC tickwire::schema PRIVATE box2d::box2d)

add_library(duel-rules rules.cpp)
target_link_libraries(duel-rules PUBLIC duel-shared tickwire::server)

add_executable(duel-server server.cpp)
target_link_libraries(duel-server PRIVATE duel-rules)

add_executable(duel-bots bots.cpp)
target_link_libraries(duel-bots PRIVATE duel-shared tickwire::client)

add_executable(duel-test test.cpp)
target_link_libraries(duel-test PRIVATE duel-rules tickwire::harness GTest::gmock_main)
