tickwire_library(server
  PUBLIC tickwire_schema tickwire_replication tickwire_recording
  PRIVATE tickwire_proto spdlog::spdlog OpenSSL::Crypto Threads::Threads Boost::headers
          $<BUILD_INTERFACE:CLI11::CLI11> nlohmann_json::nlohmann_json
  INTERNALS schema replication recording net cli)
