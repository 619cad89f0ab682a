tickwire_library(replication
  PUBLIC tickwire_schema
  PRIVATE tickwire_proto PkgConfig::tickwire_xxhash $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  INTERNALS schema)
