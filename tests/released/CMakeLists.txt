if(NOT TICKWIRE_BUILD_PROGRAMS)
  return()
endif()

tickwire_tests(released
  LIBRARIES test_support tickwire::harness tickwire_proto nlohmann_json::nlohmann_json
  INTERNALS schema replication)
target_sources(released_tests PRIVATE ../tools/mock_peer.cpp ../tools/programs.cpp)
add_dependencies(released_tests tickwire-client tickwire-server)
target_compile_definitions(released_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>"
  TICKWIRE_PROTOC="$<TARGET_FILE:protobuf::protoc>")

add_test(NAME Version1.ItsApiCompiles COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
  "-I$<JOIN:$<TARGET_PROPERTY:tickwire_harness,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
  ${CMAKE_CURRENT_SOURCE_DIR}/api/version_1.cpp COMMAND_EXPAND_LISTS)
set_tests_properties(Version1.ItsApiCompiles PROPERTIES LABELS compile)
