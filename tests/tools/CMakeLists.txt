if(NOT TICKWIRE_BUILD_PROGRAMS)
  return()
endif()

tickwire_tests(tools
  LIBRARIES test_support tickwire::server tickwire_proto nlohmann_json::nlohmann_json
  INTERNALS client schema replication net)
add_dependencies(tools_tests tickwire-client tickwire-server)
target_compile_definitions(tools_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>"
  TICKWIRE_PROTOC="$<TARGET_FILE:protobuf::protoc>")
