tickwire_tests(saves LIBRARIES tickwire_proto INTERNALS recording schema)
