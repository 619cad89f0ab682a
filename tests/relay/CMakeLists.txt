if(NOT TICKWIRE_BUILD_PROGRAMS OR NOT TICKWIRE_NATS)
  return()
endif()

tickwire_tests(relay
  LIBRARIES test_support tickwire::harness tickwire_proto spdlog::spdlog
  INTERNALS schema replication recording cli server)
find_program(TICKWIRE_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
target_sources(relay_tests PRIVATE ../replay/quarry.cpp ../replay/witness.cpp)
add_dependencies(relay_tests tickwire-client tickwire-server)
target_compile_definitions(relay_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>"
  NATS_SERVER="${TICKWIRE_NATS_SERVER}")
