# It is only headers, so the installed package does not need it.
find_package(cpp-jwt REQUIRED)
tickwire_library(token
  PUBLIC tickwire::ecs
  PRIVATE $<BUILD_INTERFACE:cpp-jwt::cpp-jwt> OpenSSL::Crypto
  INTERNALS schema)
