tickwire_leave_out(unused TICKWIRE_HTTP src/transport/http_connection.cpp
                                        src/transport/http_absent.cpp)
tickwire_leave_out(unused TICKWIRE_NATS "src/relay/nats_client.cpp;src/relay/nats_dial.cpp"
                                        src/relay/nats_absent.cpp)
tickwire_leave_out(unused TICKWIRE_QUIC src/quic/qpack_nghttp3.cpp src/quic/qpack_absent.cpp)
tickwire_library(server
  PUBLIC tickwire_schema tickwire_replication tickwire_recording tickwire_token
  PRIVATE OpenSSL::Crypto Threads::Threads Boost::headers PkgConfig::tickwire_prometheus
          $<BUILD_INTERFACE:cpp-jwt::cpp-jwt>
  INTERNAL ecs recording net token cli
  EXCLUDE ${unused})
if(TICKWIRE_NATS)
  target_link_libraries(tickwire_server PRIVATE PkgConfig::tickwire_nats)
endif()
if(TICKWIRE_QUIC)
  target_link_libraries(tickwire_server PRIVATE PkgConfig::tickwire_nghttp3)
endif()
tickwire_beast_source(src/transport/http_connection.cpp)
tickwire_embed_viewer(tickwire_server)
