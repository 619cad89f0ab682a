tickwire_tests(saves INTERNALS recording schema)
