if(NOT TICKWIRE_BUILD_PROGRAMS OR NOT TICKWIRE_HTTP OR NOT TICKWIRE_TLS)
  return()
endif()

tickwire_tests(security
  LIBRARIES test_support tickwire::harness tickwire_proto spdlog::spdlog OpenSSL::Crypto
  INTERNALS schema replication net cli server)
add_dependencies(security_tests tickwire-client tickwire-server)
target_compile_definitions(security_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>")
