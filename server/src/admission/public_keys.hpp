// Reads the public keys of an identity provider.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwire::detail {

struct PublicKey {
  /// RS256 or ES256, which follows from the kind of key.
  std::string_view algorithm;
  /// Its `kid`, if it has one.
  std::string id;
  std::string pem;
};

/// Reads PEM public keys and certificates, a JWK or a set of those. It passes over a key that is
/// for something else. Throws an Error that names the file, if that leaves none or a key is faulty.
std::vector<PublicKey> read_public_keys(const std::string& file);

}  // namespace tickwire::detail
