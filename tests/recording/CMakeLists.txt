tickwire_tests(recording LIBRARIES PkgConfig::tickwire_zstd INTERNALS recording)
