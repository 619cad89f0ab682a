tickwire_leave_out(unused WIN32 src/file/lockable_file_windows.cpp src/file/lockable_file_posix.cpp)
tickwire_library(recording
  PUBLIC tickwire_schema
  PRIVATE Threads::Threads PkgConfig::tickwire_zstd PkgConfig::tickwire_xxhash
  INTERNAL replication
  EXCLUDE ${unused})
