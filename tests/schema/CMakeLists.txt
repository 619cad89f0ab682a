tickwire_tests(schema LIBRARIES tickwire_proto nlohmann_json::nlohmann_json INTERNALS schema)

# Debian's python3-protobuf serves the system's Python, whatever comes first in PATH.
find_program(TICKWIRE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
target_compile_definitions(schema_tests PRIVATE
  TICKWIRE_PROTOC="${Protobuf_PROTOC_EXECUTABLE}" TICKWIRE_PYTHON="${TICKWIRE_SYSTEM_PYTHON}")

# Each mistake in mistakes/types.cpp must give exactly one compile error, which says `expected`.
function(tickwire_schema_mistake name expected)
  add_test(NAME SchemaMistake.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    -D${name} "-I$<JOIN:$<TARGET_PROPERTY:tickwire_schema,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/mistakes/types.cpp COMMAND_EXPAND_LISTS)
  set_tests_properties(SchemaMistake.${name} PROPERTIES LABELS compile
    PASS_REGULAR_EXPRESSION "tickwire: ${expected}" FAIL_REGULAR_EXPRESSION "error:.*error:")
endfunction()
tickwire_schema_mistake(UndescribedStruct "this type is not described")
tickwire_schema_mistake(DescribedInTheWrongNamespace "this type is not described")
tickwire_schema_mistake(UnlistedMember "BOOST_DESCRIBE_STRUCT leaves out")
tickwire_schema_mistake(UnlistedMemberOfABase "BOOST_DESCRIBE_STRUCT leaves out")
tickwire_schema_mistake(PlainArray "a field cannot be a C array")
tickwire_schema_mistake(MoveOnly "a type in the schema must be")
