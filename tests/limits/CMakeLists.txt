# A program of its own, because it replaces operator new.
tickwire_tests(limits
  LIBRARIES test_support forged_recording tickwire_proto
            nlohmann_json::nlohmann_json
  INTERNALS schema replication recording net cli server client)
