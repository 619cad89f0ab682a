tickwire_library(token
  PUBLIC tickwire::ecs
  PRIVATE $<BUILD_INTERFACE:cpp-jwt::cpp-jwt> OpenSSL::Crypto
  INTERNALS schema)
