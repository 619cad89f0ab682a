// Stands in for openssl.cpp when TICKWIRE_TLS is off.
#include "tickwire/error.hpp"

#include "net/tls.hpp"

namespace tickwire::detail {

bool tls_is_built() { return false; }

std::shared_ptr<const TlsContext> server_tls(const std::string&, const std::string&) {
  throw Error(tls_is_missing);
}

std::shared_ptr<const TlsContext> client_tls(const std::string&) { throw Error(tls_is_missing); }

}  // namespace tickwire::detail
