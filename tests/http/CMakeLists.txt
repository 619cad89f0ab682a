if(NOT TICKWIRE_HTTP OR NOT TICKWIRE_BUILD_PROGRAMS)
  return()
endif()

tickwire_tests(http
  LIBRARIES test_support tickwire::server tickwire::client tickwire_proto
            nlohmann_json::nlohmann_json
  INTERNALS schema replication)
tickwire_embed_page(http_tests sample_page page)
add_dependencies(http_tests tickwire-client tickwire-server)
target_compile_definitions(http_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>")
