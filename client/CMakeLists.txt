tickwire_library(client
  PUBLIC tickwire_schema tickwire_replication
  PRIVATE tickwire_proto spdlog::spdlog Threads::Threads
  INTERNALS schema replication recording net cli)

if(TICKWIRE_BUILD_PROGRAMS)
  add_subdirectory(program)
endif()
