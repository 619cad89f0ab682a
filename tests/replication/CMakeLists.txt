tickwire_tests(replication
  LIBRARIES tickwire_proto registry_cases spdlog::spdlog Threads::Threads
  INTERNALS schema replication recording cli server client)
