# Each game is a library, so that tickwire-server, the tests and the benchmarks can all link it.
foreach(game archery arena orbits swarm)
  file(GLOB sources CONFIGURE_DEPENDS ${game}/*.cpp)
  add_library(example_${game} STATIC ${sources})
  tickwire_defaults(example_${game})
  target_include_directories(example_${game} PUBLIC ${game})
  target_link_libraries(example_${game} PUBLIC tickwire::server)
  list(APPEND games example_${game})
endforeach()

add_executable(tickwire-server stock/main.cpp)
tickwire_defaults(tickwire-server)
target_link_libraries(tickwire-server PRIVATE ${games})
tickwire_embed_page(tickwire-server arena_page arena/web)
install(TARGETS tickwire-server COMPONENT programs)

if(UNIX)
  add_executable(arena-client arena/client/main.cpp arena/client/screen.cpp
                              arena/client/terminal.cpp)
  tickwire_defaults(arena-client)
  target_include_directories(arena-client PRIVATE arena)
  target_link_libraries(arena-client PRIVATE tickwire::client)
endif()

# Projects of their own, which only the tests and the lint build from here.
if(TICKWIRE_BUILD_TESTS)
  add_subdirectory(eights EXCLUDE_FROM_ALL)
  add_subdirectory(pond)
  tickwire_defaults(pond-server)
  tickwire_defaults(pond-client)
  add_library(example_pond INTERFACE)
  target_include_directories(example_pond INTERFACE pond)
  target_link_libraries(example_pond INTERFACE tickwire::server)
endif()
