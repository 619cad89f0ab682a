tickwire_tests(host
  LIBRARIES test_support tickwire::client tickwire_proto spdlog::spdlog
  INTERNALS server schema replication net cli)
target_compile_definitions(host_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>" POND_SERVER="$<TARGET_FILE:pond-server>")
add_dependencies(host_tests tickwire-client tickwire-server pond-server)
