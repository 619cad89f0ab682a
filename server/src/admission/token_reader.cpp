#include "admission/token_reader.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "admission/jwt_library.hpp"
#include "game/settings.hpp"
#include "schema/json/json_text.hpp"
#include "token/token_format.hpp"

namespace tickwire::detail {
namespace {

struct TokenParts {
  explicit TokenParts(std::string_view token) {
    if (token.size() > max_token_bytes) {
      throw Error("the token is longer than " + std::to_string(max_token_bytes) + " bytes");
    }
    if (std::ranges::count(token, '.') != 2) {
      throw Error("the token is not a signed JWT, which has three parts with dots between them");
    }
    signed_text = token.substr(0, token.rfind('.'));
    header = token.substr(0, token.find('.'));
    payload = signed_text.substr(header.size() + 1);
    signature = token.substr(signed_text.size() + 1);
    if (signature.empty()) throw Error("the token is unsigned");
  }

  std::string_view header;
  std::string_view payload;
  std::string_view signed_text;
  std::string_view signature;
};

nlohmann::json token_object(std::string_view part, const std::string& name) {
  auto json = nlohmann::json::parse(from_base64_url(part).value_or(""), nullptr, false);
  if (json.is_object()) return json;
  throw Error("the token is not a JWT: its " + name + " is not a JSON object in base64url");
}

// An identity provider signs other things with the same key, such as a notice of a logout.
void check_token_kind(const nlohmann::json& header) {
  if (header.contains("crit")) {
    throw Error(R"(the token's "crit" asks for an extension, and this server knows none)");
  }
  const nlohmann::json type = header.value("typ", nlohmann::json("JWT"));
  for (const char* known : {"JWT", "at+jwt", "application/jwt", "application/at+jwt"}) {
    if (type.is_string() && boost::iequals(type.get<std::string>(), known)) return;
  }
  throw Error(R"(the token's "typ" is )" + type.dump() + R"(, and must be "JWT" or "at+jwt")");
}

std::string text_claim(const nlohmann::json& payload, const std::string& name) {
  const auto found = payload.find(name);
  if (found == payload.end() || !found->is_string()) {
    throw Error("the token needs a string as its " + quote(name));
  }
  return found->get<std::string>();
}

struct TimeClaim {
  TimeClaim(const nlohmann::json& payload, const std::string& name) {
    // In the year 2255, shortly before a count of nanoseconds overflows.
    constexpr double latest = 9e9;
    // As seconds it is in the year 5138, and as milliseconds in 1973.
    constexpr double least_milliseconds = 1e11;
    const auto found = payload.find(name);
    if (found == payload.end() || !found->is_number()) {
      throw Error("the token needs a number as its " + quote(name) + ": the seconds since 1970");
    }
    time += std::chrono::seconds(
        static_cast<std::int64_t>(std::clamp(found->get<double>(), 0.0, latest)));
    seems_milliseconds = found->get<double>() >= least_milliseconds;
  }

  TokenReader::WallTime time;
  bool seems_milliseconds = false;
};

void check_token_start(const TimeClaim& start, TokenReader::WallTime now) {
  if (start.time <= now + TokenReader::clock_skew) return;
  throw Error(
      start.seems_milliseconds
          ? R"(the token is not valid yet: its "nbf" seems to be in milliseconds, not seconds)"
          : fmt::format("the token is not valid yet, for another {} s; check both clocks",
                        std::chrono::ceil<std::chrono::seconds>(start.time - now).count()));
}

[[noreturn]] void refuse_party(const nlohmann::json& payload, const char* claim,
                               const std::string& wanted) {
  throw Error(fmt::format("the token's {} is {}, and this server takes only {}", quote(claim),
                          payload.contains(claim) ? payload[claim].dump() : "missing",
                          quote(wanted)));
}

}  // namespace

std::unique_ptr<TokenReader> TokenReader::of(const ServerOptions& options, Logger log) {
  if (needs_tokens(options)) return std::make_unique<TokenReader>(options, std::move(log));
  if (!options.auth_audience.empty() || !options.auth_issuer.empty() ||
      options.auth_name_claim != ServerOptions().auth_name_claim || options.auth_default_role) {
    throw OptionError(
        "without --auth-key or --auth-public-key no token is read, so its claims cannot be "
        "checked");
  }
  return nullptr;
}

TokenReader::TokenReader(const ServerOptions& options, Logger log)
    : audience_(options.auth_audience),
      issuer_(options.auth_issuer),
      name_claim_(options.auth_name_claim),
      default_role_(options.auth_default_role),
      log_(std::move(log)),
      keys_(std::make_shared<TokenKeys>(options.auth_key, options.auth_public_key)) {}

std::shared_ptr<const TokenKeys> TokenReader::keys() const {
  const std::scoped_lock lock{mutex_};
  return keys_;
}

void TokenReader::reload_keys() {
  auto fresh = std::make_shared<const TokenKeys>(keys()->read_again());
  const std::scoped_lock lock{mutex_};
  keys_ = std::move(fresh);
}

TokenReader::Reading TokenReader::read(std::string_view token, WallTime now) {
  const TokenParts parts{token};
  const nlohmann::json header = token_object(parts.header, "header");
  const bool by_public_key = keys()->check(header, parts.signed_text, parts.signature);
  check_token_kind(header);
  const nlohmann::json payload = token_object(parts.payload, "payload");
  check_parties(payload);

  const TimeClaim end{payload, "exp"};
  if (end.seems_milliseconds) {
    std::call_once(milliseconds_warning_, [this] {
      log_->warn(R"(a token's "exp" seems to be in milliseconds, so it never expires; )"
                 "it must be in seconds since 1970");
    });
  }
  if (payload.contains("nbf")) check_token_start({payload, "nbf"}, now);

  const std::optional<Role> own_role = own_role_of(payload);
  Claims claims{.name = text_claim(payload, name_claim_),
                .role = own_role ? *own_role : default_role_.value_or(Role::player),
                .room = payload.contains("room") ? text_claim(payload, "room") : "",
                .expires = end.time};
  check_bearer_name(claims.name);
  for (const auto& [name, value] : payload.items()) {
    const bool is_unused = (name == "name" && name != name_claim_) || (name == "role" && !own_role);
    if (is_own_claim(name) && !is_unused) continue;
    claims.custom[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  // A matchmaker with the secret may count on a lifetime of a few seconds, so its tokens end on
  // time.
  return {std::move(claims),
          now - (by_public_key ? clock_skew : std::chrono::seconds()) >= end.time};
}

void TokenReader::check_parties(const nlohmann::json& payload) {
  if (!issuer_.empty() && payload.value("iss", nlohmann::json()) != issuer_) {
    refuse_party(payload, "iss", issuer_);
  }
  const nlohmann::json named = payload.value("aud", nlohmann::json());
  if (!audience_.empty()) {
    // A string is iterated as a list of one.
    if (!named.is_object() && std::find(named.begin(), named.end(), audience_) != named.end())
      return;
    refuse_party(payload, "aud", audience_);
  }
  if (named.is_null()) return;
  std::call_once(audience_warning_, [&] {
    log_->warn(
        "a token is for the audience {}; without --auth-audience, tokens that were made for other "
        "services pass too",
        named.dump());
  });
}

// Nothing if the default role applies. A provider may have a `role` with a meaning of its own.
std::optional<Role> TokenReader::own_role_of(const nlohmann::json& payload) const {
  const nlohmann::json role = payload.value("role", nlohmann::json());
  if (role == "player") return Role::player;
  if (role == "spectator") return Role::spectator;
  if (default_role_) return std::nullopt;
  throw Error(R"(the token's "role" must be "player" or "spectator", )"
              "unless the server has --auth-default-role");
}

}  // namespace tickwire::detail
