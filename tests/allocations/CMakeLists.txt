# A program of its own, because it replaces operator new.
tickwire_tests(allocations LIBRARIES metered_room example_swarm)
