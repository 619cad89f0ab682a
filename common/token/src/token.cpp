// The only source file that compiles cpp-jwt.
#include "tickwire/token.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <array>
#include <jwt/jwt.hpp>

#include "json_text.hpp"
#include "read_file.hpp"
#include "tickwire/error.hpp"
#include "token_reader.hpp"

namespace tickwire {
namespace {

using WallTime = std::chrono::system_clock::time_point;

// What RFC 7518 asks of a key for HS256.
constexpr std::size_t shortest_key_bytes = 32;

bool is_own_claim(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"name", "role", "room", "exp", "nbf"});
  return std::ranges::find(names, name) != names.end();
}

void check_bearer_name(const std::string& name) {
  if (name.empty() || name.size() > detail::max_player_name_bytes) {
    throw Error("the name in a token must have from 1 to " +
                std::to_string(detail::max_player_name_bytes) + " bytes");
  }
}

// cpp-jwt would parse the token first, and then compare in a time that depends on the signature.
void check_signature(const std::string& secret, std::string_view token) {
  if (token.size() > detail::max_token_bytes) {
    throw Error("the token is longer than " + std::to_string(detail::max_token_bytes) + " bytes");
  }
  if (std::ranges::count(token, '.') != 2) {
    throw Error("the token is not a signed JWT, which has three parts with dots between them");
  }
  const std::size_t dot = token.rfind('.');
  const std::string_view given = token.substr(dot + 1);
  if (given.empty()) throw Error("the token is unsigned");
  const auto [hash, failure] =
      jwt::HMACSign<jwt::algo::HS256>::sign(secret, std::string(token.substr(0, dot)));
  std::string wanted = jwt::base64_encode(hash.data(), hash.size());
  wanted.resize(jwt::base64_uri_encode(wanted.data(), wanted.size()));
  if (failure || given.size() != wanted.size() ||
      CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) != 0) {
    throw Error(
        "the token has a wrong signature: it was not signed with this server's key (HS256)");
  }
}

nlohmann::json payload_of(std::string_view token) {
  try {
    const jwt::jwt_object object =
        jwt::decode({token.data(), token.size()}, jwt::params::algorithms({"HS256"}),
                    jwt::params::verify(false));
    if (object.header().algo() != jwt::algorithm::HS256) throw Error("wrong algorithm");
    return object.payload().create_json_obj();
  } catch (const std::exception&) {
    throw Error("the token is signed, but is not a JWT of HS256 with an object of claims");
  }
}

std::string text_claim(const nlohmann::json& payload, const std::string& name) {
  const auto found = payload.find(name);
  if (found == payload.end() || !found->is_string()) {
    throw Error("the token needs a string as its \"" + name + "\"");
  }
  return found->get<std::string>();
}

WallTime time_claim(const nlohmann::json& payload, const std::string& name) {
  // In the year 2255, shortly before a count of nanoseconds overflows.
  constexpr double latest = 9e9;
  const auto found = payload.find(name);
  if (found == payload.end() || !found->is_number()) {
    throw Error("the token needs a number as its \"" + name + "\": the seconds since 1970");
  }
  const double seconds = std::clamp(found->get<double>(), 0.0, latest);
  return WallTime(std::chrono::seconds(static_cast<std::int64_t>(seconds)));
}

}  // namespace

AuthKey::AuthKey(std::string secret) : secret_(std::move(secret)) {
  if (secret_.size() < shortest_key_bytes) {
    throw Error("the key is too short: it needs " + std::to_string(shortest_key_bytes) +
                " bytes or more; `openssl rand -hex 32` makes one");
  }
}

AuthKey AuthKey::from_file(const std::filesystem::path& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string secret = detail::read_file(file);
  if (secret.starts_with(byte_order_mark)) secret.erase(0, byte_order_mark.size());
  secret.resize(secret.find_last_not_of("\r\n") + 1);
  try {
    return AuthKey(std::move(secret));
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
}

std::string AuthKey::sign(const Claims& claims) const {
  check_bearer_name(claims.name);
  jwt::jwt_object object{jwt::params::algorithm(jwt::algorithm::HS256),
                         jwt::params::secret(secret_)};
  for (const auto& [name, value] : claims.custom) {
    if (is_own_claim(name)) throw Error("a custom claim cannot be named " + detail::quote(name));
    object.payload().add_claim(name, nlohmann::json(value), true);
  }
  const auto expires = std::chrono::floor<std::chrono::seconds>(claims.expires.time_since_epoch());
  const std::string role = claims.role == Role::player ? "player" : "spectator";
  object.payload().add_claim("name", nlohmann::json(claims.name), true);
  object.payload().add_claim("role", nlohmann::json(role), true);
  object.payload().add_claim("exp", nlohmann::json(expires.count()), true);
  if (!claims.room.empty()) object.payload().add_claim("room", nlohmann::json(claims.room), true);
  std::string token;
  try {
    token = object.signature();
  } catch (const nlohmann::json::exception&) {
    throw Error("a token's claims must be UTF-8");
  }
  if (token.size() > detail::max_token_bytes) {
    throw Error("the token would be longer than " + std::to_string(detail::max_token_bytes) +
                " bytes; give it fewer claims");
  }
  return token;
}

Claims detail::TokenReader::read(const AuthKey& key, std::string_view token, WallTime now) {
  check_signature(key.secret_, token);
  const nlohmann::json payload = payload_of(token);
  Claims claims{.name = text_claim(payload, "name"), .expires = time_claim(payload, "exp")};
  check_bearer_name(claims.name);
  const std::string role = text_claim(payload, "role");
  if (role != "player" && role != "spectator") {
    throw Error(R"(the token's "role" must be "player" or "spectator")");
  }
  claims.role = role == "player" ? Role::player : Role::spectator;
  if (payload.contains("room")) claims.room = text_claim(payload, "room");
  if (payload.contains("nbf") && now < time_claim(payload, "nbf")) {
    throw Error("the token is not valid yet");
  }
  for (const auto& [name, value] : payload.items()) {
    if (is_own_claim(name)) continue;
    claims.custom[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return claims;
}

}  // namespace tickwire
