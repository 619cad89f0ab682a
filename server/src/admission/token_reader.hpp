#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "admission/token_keys.hpp"
#include "cli/logging.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

inline bool needs_tokens(const ServerOptions& options) {
  return options.auth_key || !options.auth_public_key.empty();
}

/// Turns a token into what it says of its bearer. Thread-safe.
class TokenReader {
 public:
  using WallTime = std::chrono::system_clock::time_point;

  /// How far the clock of a token's maker may be from this machine's.
  static constexpr std::chrono::seconds clock_skew{30};

  struct Reading {
    Claims claims;
    bool expired = false;
  };

  /// Null for a server without a key. Throws if a key or an option is faulty.
  static std::unique_ptr<TokenReader> of(const ServerOptions& options, Logger log);
  TokenReader(const ServerOptions& options, Logger log);

  /// Throws if the token is not signed with a key, is malformed, is meant for somebody else or is
  /// not valid yet. No message quotes the token.
  Reading read(std::string_view token, WallTime now);

  std::vector<std::string> key_files() const { return keys()->files(); }
  /// Throws if a file is faulty, and then keeps the keys that it has.
  void reload_keys();

 private:
  std::shared_ptr<const TokenKeys> keys() const;
  void check_parties(const nlohmann::json& payload);
  std::optional<Role> own_role_of(const nlohmann::json& payload) const;

  std::string audience_;
  std::string issuer_;
  std::string name_claim_;
  std::optional<Role> default_role_;
  Logger log_;
  std::once_flag audience_warning_;
  std::once_flag milliseconds_warning_;
  mutable std::mutex mutex_;
  std::shared_ptr<const TokenKeys> keys_;
};

}  // namespace tickwire::detail
