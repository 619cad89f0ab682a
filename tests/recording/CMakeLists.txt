tickwire_tests(recording
  LIBRARIES tickwire_proto PkgConfig::tickwire_zstd
  INTERNALS schema recording)
