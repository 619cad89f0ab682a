# A program of its own, because it replaces operator new.
tickwire_tests(limits
  FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}
  LIBRARIES metered_room example_swarm
  OPEN schema replication recording server)
