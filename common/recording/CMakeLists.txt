set(internals)
foreach(module schema replication)
  if(TARGET tickwire_${module})
    list(APPEND internals ${module})
  endif()
endforeach()
tickwire_library(recording
  PUBLIC tickwire::schema tickwire_proto
  PRIVATE Threads::Threads PkgConfig::tickwire_zstd PkgConfig::tickwire_xxhash
  INTERNALS ${internals})
