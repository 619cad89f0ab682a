tickwire_tests(schema LIBRARIES tickwire_proto nlohmann_json::nlohmann_json INTERNALS schema)

target_compile_definitions(schema_tests PRIVATE
  TICKWIRE_PROTOC="$<TARGET_FILE:protobuf::protoc>" TICKWIRE_PYTHON="${TICKWIRE_PYTHON}")

tickwire_mistake(SchemaMistake UndescribedStruct types.cpp schema
  "this type is not described")
tickwire_mistake(SchemaMistake DescribedInTheWrongNamespace types.cpp schema
  "this type is not described")
tickwire_mistake(SchemaMistake UnlistedMember types.cpp schema
  "BOOST_DESCRIBE_STRUCT leaves out")
tickwire_mistake(SchemaMistake UnlistedMemberOfABase types.cpp schema
  "BOOST_DESCRIBE_STRUCT leaves out")
tickwire_mistake(SchemaMistake BuiltInArray types.cpp schema
  "a field cannot be a C array")
tickwire_mistake(SchemaMistake MoveOnly types.cpp schema
  "a type in the schema must be")
tickwire_mistake(SchemaMistake HandleAsAField types.cpp schema
  "a field cannot be an Entity")
