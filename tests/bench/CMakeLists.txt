# Defines bench_<name> from <name>*.cpp.
function(tickwire_benchmark name)
  cmake_parse_arguments(ARG "" "" "LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${name}*.cpp)
  add_executable(bench_${name} ${sources})
  tickwire_defaults(bench_${name})
  target_include_directories(bench_${name} PRIVATE ..)
  target_link_libraries(bench_${name} PRIVATE ${ARG_LIBRARIES})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Where a short loop happens to start moves its time by a third.
    target_compile_options(bench_${name} PRIVATE -falign-loops=64)
  endif()
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  tickwire_benchmark(send)
endif()

tickwire_benchmark(ecs LIBRARIES tickwire::ecs)
find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
  target_link_libraries(bench_ecs PRIVATE EnTT::EnTT)
  target_compile_definitions(bench_ecs PRIVATE TICKWIRE_HAS_ENTT)
endif()

tickwire_benchmark(replication LIBRARIES byte_figures example_swarm)
tickwire_benchmark(arena LIBRARIES example_arena tickwire::client)
tickwire_benchmark(recording LIBRARIES example_swarm tickwire_internal::recording)
target_sources(bench_recording PRIVATE ../support/scratch_folder.cpp)
