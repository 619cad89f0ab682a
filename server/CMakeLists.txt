tickwire_library(server
  PUBLIC tickwire_schema tickwire_replication tickwire_recording tickwire_token
  PRIVATE tickwire_proto spdlog::spdlog OpenSSL::Crypto Threads::Threads Boost::headers
          $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          PkgConfig::tickwire_prometheus
  INTERNALS schema replication recording net token cli)
tickwire_http_source(tickwire_server src/http/http_connection.cpp)
if(TICKWIRE_NATS)
  target_sources(tickwire_server PRIVATE src/nats/nats_link.cpp)
  target_link_libraries(tickwire_server PRIVATE PkgConfig::tickwire_nats)
else()
  target_sources(tickwire_server PRIVATE src/nats/absent.cpp)
endif()
tickwire_embed_viewer(tickwire_server)
