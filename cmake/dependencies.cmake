# What the libraries link to. The build and the installed package both read this file, each with
# its own tickwire_find().
tickwire_find(Threads)
tickwire_find(Boost 1.81 CONFIG)
# From version 22 it needs Abseil, which only its own config file says. Debian's 3.21 has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  tickwire_find(Protobuf)
endif()
tickwire_find(spdlog)
tickwire_find(OpenSSL 3)
tickwire_find(PkgConfig)
pkg_check_modules(tickwire_zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(tickwire_xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(tickwire_prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
if(TICKWIRE_NATS)
  pkg_check_modules(tickwire_nats ${tickwire_nats_required} IMPORTED_TARGET libnats>=3.4)
endif()
