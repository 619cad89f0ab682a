tickwire_tests(players
  LIBRARIES tickwire::harness example_arena test_support
  INTERNALS client recording replication schema)
target_compile_definitions(players_tests PRIVATE ARENA_CLIENT="$<TARGET_FILE:arena-client>")
add_dependencies(players_tests arena-client)

tickwire_mistake(HandlerMistake NoMistakeCompiles handlers.cpp harness "")
tickwire_mistake(HandlerMistake CommandWithoutAPlayer handlers.cpp harness "on_command takes")
tickwire_mistake(HandlerMistake CommandWithARoom handlers.cpp harness "on_command takes")
tickwire_mistake(HandlerMistake GenericCommand handlers.cpp harness "on_command takes")
tickwire_mistake(HandlerMistake JoinThatAnswers handlers.cpp harness "on_join takes")
tickwire_mistake(HandlerMistake EventWithoutAValue handlers.cpp harness "on_event takes")
tickwire_mistake(HandlerMistake SystemWithAPlayer handlers.cpp harness "an Entity or a Player")
