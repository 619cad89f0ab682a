tickwire_tests(mirror LIBRARIES tickwire::harness test_support metered_room example_swarm)

# Each write in mistakes/writing.cpp must fail to compile, and the file without them must compile.
foreach(name Nothing Create Set Assign Destroy Each AddTag HookHandle)
  add_test(NAME WritingToAMirror.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    -DWrite${name} "-I$<JOIN:$<TARGET_PROPERTY:tickwire_client,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/mistakes/writing.cpp COMMAND_EXPAND_LISTS)
  if(NOT name STREQUAL Nothing)
    set_tests_properties(WritingToAMirror.${name} PROPERTIES LABELS compile
      PASS_REGULAR_EXPRESSION "error: .*(const|Const|read-only)")
  endif()
endforeach()
