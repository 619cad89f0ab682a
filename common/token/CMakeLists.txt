tickwire_library(token PUBLIC tickwire_ecs PRIVATE OpenSSL::Crypto INTERNAL schema)
