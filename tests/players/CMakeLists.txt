tickwire_tests(players
  LIBRARIES tickwire::harness example_arena test_support
  INTERNALS client recording replication schema)
target_compile_definitions(players_tests PRIVATE ARENA_CLIENT="$<TARGET_FILE:arena-client>")
add_dependencies(players_tests arena-client)
