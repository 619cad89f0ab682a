tickwire_leave_out(unused TICKWIRE_HTTP src/transport/web_socket_layer.cpp
                                        src/transport/web_socket_absent.cpp)
tickwire_library(client
  PUBLIC tickwire_schema tickwire_replication tickwire_token
  PRIVATE Threads::Threads
  INTERNAL recording net cli
  EXCLUDE ${unused})
tickwire_beast_source(src/transport/web_socket_layer.cpp)
