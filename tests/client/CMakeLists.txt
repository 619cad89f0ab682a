tickwire_tests(client
  FOLDERS session view prediction bots program c
  LIBRARIES example_arena example_swarm tickwire_c_objects tickwire_game_objects
  OPEN client recording)
if(TARGET client_tests)
  target_include_directories(client_tests PRIVATE ${PROJECT_SOURCE_DIR}/client/c/include
                                                  ${PROJECT_SOURCE_DIR}/client/c/internal
                                                  ${PROJECT_SOURCE_DIR}/harness/module)
endif()

# Each write in that file must fail to compile, and the file without them must compile.
tickwire_compile_test(WritingToAMirror.Nothing view/mistakes/writing.cpp client)
foreach(name Create Set Assign Destroy Each AddTag HookHandle)
  tickwire_compile_test(WritingToAMirror.${name} view/mistakes/writing.cpp client -DWrite${name})
  set_tests_properties(WritingToAMirror.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: .*(const|Const|read-only)")
endforeach()

# The rest take the programs as they are, so sanitizers would only make them slow.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
  return()
endif()
foreach(part server oracle)
  add_executable(medley-${part} medley/${part}.cpp)
  tickwire_test_code(medley-${part})
endforeach()
target_link_libraries(medley-server PRIVATE tickwire::server)
target_link_libraries(medley-oracle PRIVATE tickwire::client)
add_subdirectory(bindings)
add_subdirectory(web)
