set(folders game session live pacing replay inspection host transport program)
set(left_out "")
if(TICKWIRE_HTTP)
  list(APPEND folders web)
else()
  list(APPEND left_out web_sockets_equal_tcp)
endif()
if(TICKWIRE_HTTP AND TICKWIRE_TLS)
  list(APPEND folders admission deployment)
else()
  list(APPEND left_out tls_checks_the_server)
endif()
if(TICKWIRE_QUIC)
  list(APPEND folders loss)
endif()
if(TICKWIRE_QUIC AND TICKWIRE_HTTP AND TICKWIRE_TLS)
  list(APPEND folders quic)
endif()
if(TICKWIRE_TBB AND TICKWIRE_QUIC AND TICKWIRE_HTTP AND TICKWIRE_TLS)
  list(APPEND folders threads)
endif()
if(TICKWIRE_NATS)
  list(APPEND folders relay)
  find_program(TICKWIRE_NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
  add_compile_definitions(NATS_SERVER="${TICKWIRE_NATS_SERVER}")
endif()
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=[a-z,]*undefined")
  add_compile_definitions(TICKWIRE_UBSAN)
endif()

tickwire_tests(server
  FOLDERS ${folders}
  EXCLUDE ${left_out}
  LIBRARIES byte_figures example_arena example_flock example_swarm OpenSSL::Crypto
  OPEN server)
if(TARGET server_tests)
  tickwire_embed_page(server_tests sample_page web/page)
endif()

tickwire_compile_test(HandlerMistake.NoMistakeCompiles game/mistakes/handlers.cpp harness)
tickwire_mistakes(HandlerMistake game/mistakes/handlers.cpp harness
  CommandWithoutAPlayer "on_command takes"
  CommandWithARoom "on_command takes"
  GenericCommand "on_command takes"
  JoinThatAnswers "on_join takes"
  EventWithoutAValue "on_event takes"
  InputWithoutItsHeader "each_tick needs"
  StepOutsideASystem "only a system can take a Step"
  ParallelRoom "a parallel system cannot take a Room"
  SystemWithAPlayer "an Entity or a Player")
