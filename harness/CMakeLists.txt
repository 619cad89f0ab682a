tickwire_library(harness
  PUBLIC tickwire_server tickwire_client
  PRIVATE tickwire_proto spdlog::spdlog
  INTERNALS schema replication recording cli server client)
