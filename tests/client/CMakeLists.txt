tickwire_tests(client
  FOLDERS session view prediction bots program
  LIBRARIES example_arena example_swarm
  OPEN client)

# Each write in that file must fail to compile, and the file without them must compile.
tickwire_compile_test(WritingToAMirror.Nothing view/mistakes/writing.cpp client)
foreach(name Create Set Assign Destroy Each AddTag HookHandle)
  tickwire_compile_test(WritingToAMirror.${name} view/mistakes/writing.cpp client -DWrite${name})
  set_tests_properties(WritingToAMirror.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: .*(const|Const|read-only)")
endforeach()

add_subdirectory(web)
