#pragma once

#include <string_view>

namespace tickwire::detail {

/// Whether `bytes` are a public key or a certificate, with no private key: as PEM, DER, its bare
/// base64, a line of OpenSSH, a JWK or a set of those. Anybody could sign with such a "secret".
bool is_public_key(std::string_view bytes);

}  // namespace tickwire::detail
