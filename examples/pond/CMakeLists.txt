# A game in a project of its own. Copy this folder, and build it in one of two ways:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX     with Tickwire installed under PREFIX
#   cmake -B build -DTICKWIRE_REPOSITORY=URL      with Tickwire fetched from git
cmake_minimum_required(VERSION 3.22)
project(pond LANGUAGES CXX)

set(TICKWIRE_REPOSITORY "" CACHE STRING "A git URL to fetch Tickwire from")
set(TICKWIRE_REVISION main CACHE STRING "The branch, tag or commit to fetch")

if(TICKWIRE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(tickwire GIT_REPOSITORY ${TICKWIRE_REPOSITORY} GIT_TAG ${TICKWIRE_REVISION})
  FetchContent_MakeAvailable(tickwire)
elseif(NOT TARGET tickwire::server)
  find_package(tickwire 1.1 REQUIRED)
endif()

add_executable(pond-server server.cpp)
target_link_libraries(pond-server PRIVATE tickwire::server)

add_executable(pond-client client.cpp)
target_link_libraries(pond-client PRIVATE tickwire::client)

# For Python's tickwire.Game.
tickwire_game_module(pond_game HEADER rules.hpp SIMULATION "pond::simulation()")
set_target_properties(pond_game PROPERTIES EXCLUDE_FROM_ALL ON)
