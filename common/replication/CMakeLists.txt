tickwire_library(replication
  PUBLIC tickwire_schema
  PRIVATE PkgConfig::tickwire_xxhash
  INTERNAL ecs schema)
