tickwire_library(recording
  PUBLIC tickwire_schema
  PRIVATE Threads::Threads PkgConfig::tickwire_zstd PkgConfig::tickwire_xxhash
  INTERNAL replication)
