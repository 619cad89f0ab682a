tickwire_library(client
  PUBLIC tickwire_schema tickwire_replication tickwire_token
  PRIVATE tickwire_proto spdlog::spdlog Threads::Threads
  INTERNALS schema replication recording net cli)
tickwire_http_source(tickwire_client src/http/web_socket_layer.cpp)

if(TICKWIRE_BUILD_PROGRAMS)
  add_subdirectory(program)
endif()
