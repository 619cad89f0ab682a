#pragma once

#include <optional>
#include <string>

#include "tickwire/token.hpp"

namespace tickwire {

/// A client that asks to be let in, as Simulation::admit sees it. It has passed the server's own
/// checks.
struct Applicant {
  /// The token's, if the server has a key. Otherwise it is whatever the client says.
  std::string name;
  Role role = Role::spectator;
  std::string room;
  /// The build string that the client states. It can lie.
  std::string build;
  /// Its IP address, or that of a proxy which is not among ServerOptions::trusted_proxies.
  std::string host;
  /// Nothing if the server has no key.
  std::optional<Claims> claims;

  /// For the check to set: a value of the schema's join type in JSON, which `on_join` then gets in
  /// place of the client's. It is the way for a claim to reach the game, and it is recorded.
  std::string join_json;
};

}  // namespace tickwire
