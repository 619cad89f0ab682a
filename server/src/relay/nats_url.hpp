#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::detail {

/// Where NATS is. The credentials are kept apart, so that the rest can be logged.
struct NatsUrl {
  /// Each is `nats://host:port` or `tls://host:port`.
  std::vector<std::string> servers;
  bool tls = false;
  /// A token, if there is no password.
  std::string user;
  std::optional<std::string> password;
  /// A PEM file of the authorities to trust, and a `.creds` file. Empty for none.
  std::string authorities;
  std::string credentials;

  /// Reads `[nats://|tls://][user:password@|token@]host[:port]`, or several with their schemes and
  /// commas between them, and then perhaps `?ca=FILE&creds=FILE`. Throws OptionError, whose message
  /// has no part of `text`.
  static NatsUrl parse(std::string_view text);

  /// The servers, without credentials.
  std::string name() const;
};

}  // namespace tickwire::detail
