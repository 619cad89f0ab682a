tickwire_tests(manual)
