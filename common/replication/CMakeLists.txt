tickwire_library(replication
  PUBLIC tickwire_schema
  PRIVATE tickwire_proto PkgConfig::tickwire_xxhash nlohmann_json::nlohmann_json
  INTERNALS schema)
