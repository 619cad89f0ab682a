#include "tickwire/token.hpp"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>

#include "platform/utf8_path.hpp"
#include "public_key.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/read_file.hpp"
#include "tickwire/error.hpp"
#include "token/token_format.hpp"

namespace tickwire {
namespace {

// What RFC 7518 asks of a key for HS256.
constexpr std::size_t shortest_key_bytes = 32;

std::string base64_url(std::string_view bytes) {
  std::string text(((bytes.size() + 2) / 3 * 4) + 1, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  text.resize(((bytes.size() * 4) + 2) / 3);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::string signature_of(const std::string& secret, std::string_view text) {
  std::array<char, 32> hash{};
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(),
           reinterpret_cast<unsigned char*>(hash.data()), nullptr) == nullptr) {
    throw Error("OpenSSL could not compute a token's signature");
  }
  return base64_url({hash.data(), hash.size()});
}

}  // namespace

bool detail::is_own_claim(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"name", "role", "room", "exp", "nbf"});
  return std::ranges::find(names, name) != names.end();
}

void detail::check_bearer_name(const std::string& name) {
  if (name.empty() || name.size() > max_player_name_bytes) {
    throw Error("the name in a token must have from 1 to " + std::to_string(max_player_name_bytes) +
                " bytes");
  }
}

bool detail::TokenSigner::has_signed(const AuthKey& key, std::string_view text,
                                     std::string_view signature) {
  const auto fits = [&](const std::string& secret) {
    const std::string wanted = signature_of(secret, text);
    return signature.size() == wanted.size() &&
           CRYPTO_memcmp(signature.data(), wanted.data(), wanted.size()) == 0;
  };
  return fits(key.secret_) || std::ranges::any_of(key.other_readings_, fits);
}

AuthKey::AuthKey(std::string secret) : secret_(std::move(secret)) {
  if (secret_.size() < shortest_key_bytes) {
    throw Error("the key is too short: it needs " + std::to_string(shortest_key_bytes) +
                " bytes or more; `openssl rand -hex 32` makes one");
  }
  if (detail::is_public_key(secret_)) {
    throw Error(
        "this is a public key or a certificate, so anybody could sign tokens with it; the key must "
        "be a secret, and `openssl rand -hex 32` makes one");
  }
}

AuthKey AuthKey::from_file(const std::filesystem::path& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string bytes = detail::read_file(file);
  std::string secret = bytes;
  if (secret.starts_with(byte_order_mark)) secret.erase(0, byte_order_mark.size());
  secret.resize(secret.find_last_not_of("\r\n") + 1);
  try {
    AuthKey key(secret);
    key.file_ = file;
    key.other_readings_ = {bytes, secret + "\n", secret + "\r\n",
                           boost::trim_copy(secret, std::locale::classic())};
    std::erase_if(key.other_readings_,
                  [](const std::string& other) { return other.size() < shortest_key_bytes; });
    return key;
  } catch (const Error& error) {
    throw Error(detail::utf8_of(file) + ": " + error.what());
  }
}

std::string AuthKey::sign(const Claims& claims) const {
  detail::check_bearer_name(claims.name);
  nlohmann::json payload = claims.custom;
  for (const auto& [name, value] : claims.custom) {
    if (detail::is_own_claim(name)) {
      throw Error("a custom claim cannot be named " + detail::quote(name));
    }
  }
  payload["name"] = claims.name;
  payload["role"] = claims.role == Role::player ? "player" : "spectator";
  payload["exp"] =
      std::chrono::floor<std::chrono::seconds>(claims.expires.time_since_epoch()).count();
  if (!claims.room.empty()) payload["room"] = claims.room;
  std::string token = base64_url(R"({"alg":"HS256","typ":"JWT"})") + '.';
  try {
    token += base64_url(payload.dump());
  } catch (const nlohmann::json::exception&) {
    throw Error("a token's claims must be UTF-8");
  }
  token += '.' + signature_of(secret_, token);
  if (token.size() > detail::max_token_bytes) {
    throw Error("the token would be longer than " + std::to_string(detail::max_token_bytes) +
                " bytes; give it fewer claims");
  }
  return token;
}

}  // namespace tickwire
