tickwire_library(recording
  PUBLIC tickwire_schema
  PRIVATE tickwire_proto Threads::Threads PkgConfig::tickwire_zstd PkgConfig::tickwire_xxhash
  INTERNALS schema replication)
