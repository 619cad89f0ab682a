tickwire_library(token PUBLIC tickwire_ecs PRIVATE OpenSSL::Crypto Boost::headers INTERNAL schema)
if(WIN32)
  # A static libcrypto needs these.
  target_link_libraries(tickwire_token PRIVATE ws2_32 crypt32)
endif()
