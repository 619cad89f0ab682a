tickwire_tests(examples
  LIBRARIES test_support tickwire::client
            example_archery example_arena example_orbits example_pond example_swarm
  INTERNALS schema recording)
target_compile_definitions(examples_tests PRIVATE
  TICKWIRE_SERVER="$<TARGET_FILE:tickwire-server>"
  POND_SERVER="$<TARGET_FILE:pond-server>" POND_CLIENT="$<TARGET_FILE:pond-client>")
add_dependencies(examples_tests tickwire-server pond-server pond-client)
