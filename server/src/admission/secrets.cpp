#include "admission/secrets.hpp"

#include <openssl/rand.h>
#include <openssl/sha.h>

#include <cstring>

#include "tickwire/error.hpp"

namespace tickwire::detail {

std::string new_secret() {
  std::string secret(32, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(secret.data()),
                 static_cast<int>(secret.size())) != 1) {
    throw Error("the operating system gave no random bytes");
  }
  return secret;
}

std::uint64_t new_random_number() {
  std::uint64_t id = 0;
  std::memcpy(&id, new_secret().data(), sizeof id);
  return id | 1U;
}

std::string hash_secret(std::string_view secret) {
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
         reinterpret_cast<unsigned char*>(hash.data()));
  return hash;
}

}  // namespace tickwire::detail
