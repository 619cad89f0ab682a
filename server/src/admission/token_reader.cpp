// The only source file that compiles cpp-jwt.
#include "admission/token_reader.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <jwt/jwt.hpp>

#include "tickwire/error.hpp"
#include "token/token_format.hpp"

namespace tickwire::detail {
namespace {

using WallTime = std::chrono::system_clock::time_point;

// cpp-jwt would parse the token first, and then compare in a time that depends on the signature.
void check_signature(const AuthKey& key, std::string_view token) {
  if (token.size() > max_token_bytes) {
    throw Error("the token is longer than " + std::to_string(max_token_bytes) + " bytes");
  }
  if (std::ranges::count(token, '.') != 2) {
    throw Error("the token is not a signed JWT, which has three parts with dots between them");
  }
  const std::size_t dot = token.rfind('.');
  const std::string_view given = token.substr(dot + 1);
  if (given.empty()) throw Error("the token is unsigned");
  const std::string wanted = TokenSigner::signature(key, token.substr(0, dot));
  if (given.size() != wanted.size() ||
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

Claims read_token(const AuthKey& key, std::string_view token, WallTime now) {
  check_signature(key, token);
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

}  // namespace tickwire::detail
