tickwire_tests(net INTERNALS net)
