if(NOT TICKWIRE_BUILD_PROGRAMS)
  return()
endif()

tickwire_tests(replay
  LIBRARIES test_support tickwire::harness example_arena example_swarm tickwire_proto
            nlohmann_json::nlohmann_json
  INTERNALS schema replication recording cli server client)
target_sources(replay_tests PRIVATE ../tools/programs.cpp)
add_dependencies(replay_tests tickwire-client tickwire-server)
target_compile_definitions(replay_tests PRIVATE
  TICKWIRE_CLIENT="$<TARGET_FILE:tickwire-client>"
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>"
  TICKWIRE_PROTOC="${TICKWIRE_PYTHON_PROTOC}"
  TICKWIRE_PYTHON="${TICKWIRE_PYTHON}")
