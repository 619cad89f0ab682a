tickwire_library(server
  PUBLIC tickwire_schema tickwire_replication tickwire_recording
  PRIVATE tickwire_proto spdlog::spdlog OpenSSL::Crypto Threads::Threads Boost::headers
          $<BUILD_INTERFACE:CLI11::CLI11> nlohmann_json::nlohmann_json
  INTERNALS schema replication recording net cli)
tickwire_http_source(tickwire_server src/http/http_connection.cpp)
tickwire_embed_viewer(tickwire_server)
