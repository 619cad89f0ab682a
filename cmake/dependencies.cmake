# What the libraries link to. The build and the installed package both read this file, each with
# its own tickwire_find().
tickwire_find(Threads)
tickwire_find(Boost 1.81 CONFIG)
tickwire_find(Protobuf)
tickwire_find(spdlog)
tickwire_find(OpenSSL COMPONENTS Crypto)
tickwire_find(nlohmann_json 3.11)
tickwire_find(CLI11)
tickwire_find(PkgConfig)
pkg_check_modules(tickwire_zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(tickwire_xxhash REQUIRED IMPORTED_TARGET libxxhash)
