#include "public_key.hpp"

#include <openssl/err.h>
#include <openssl/x509.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

namespace tickwire::detail {
namespace {

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

bool is_public_der(std::string_view bytes) {
  const auto parses = [&](auto* parse, auto* release) {
    const auto* at = reinterpret_cast<const unsigned char*>(bytes.data());
    auto* parsed = parse(nullptr, &at, static_cast<long>(bytes.size()));
    const bool valid = parsed != nullptr;
    release(parsed);
    return valid;
  };
  const bool valid = parses(d2i_X509_PUBKEY, X509_PUBKEY_free) || parses(d2i_X509, X509_free);
  // What is left on this thread's queue would be taken for the next failure of TLS.
  ERR_clear_error();
  return valid;
}

bool is_public_base64(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  std::string bytes(text.size(), '\0');
  return EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                         reinterpret_cast<const unsigned char*>(text.data()),
                         static_cast<int>(text.size())) > 0 &&
         is_public_der(bytes);
}

// A private JWK has "d", and a symmetric one "k".
bool is_public_jwk(const std::string& text) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  const auto is_public = [](const nlohmann::json& key) {
    return key.contains("kty") && !key.contains("d") && !key.contains("k");
  };
  if (!json.contains("keys")) return is_public(json);
  return std::all_of(json["keys"].begin(), json["keys"].end(), is_public);
}

}  // namespace

bool is_public_key(std::string_view bytes) {
  // These forms are ASCII, so this also reads them from the UTF-16 that PowerShell writes.
  std::string text(bytes);
  std::erase_if(text, [](unsigned char letter) { return letter == 0 || letter > 127; });
  if (mentions(text, "PRIVATE KEY")) return false;
  if (mentions(text, "BEGIN "))
    return mentions(text, "PUBLIC KEY") || mentions(text, "CERTIFICATE");
  const bool of_ssh = text.starts_with("ssh-") || text.starts_with("ecdsa-sha2-");
  return (of_ssh && mentions(text, " AAAA")) || is_public_jwk(text) || is_public_der(bytes) ||
         is_public_base64(text);
}

}  // namespace tickwire::detail
