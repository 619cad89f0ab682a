tickwire_tests(cli LIBRARIES CLI11::CLI11 INTERNALS cli)
