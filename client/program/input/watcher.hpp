#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/logging.hpp"
#include "client/session/client_session.hpp"
#include "net/address.hpp"

namespace tickwire::detail {

struct WatchOptions {
  ClientSessionOptions session;
  bool json = false;
  bool all = false;
  std::optional<std::uint64_t> ticks;
  /// A file, `-` for stdin, or empty for none.
  std::string commands;
};

/// Prints a room's ticks until it or the options say to stop, and returns the exit status. Throws
/// if the room is lost or the output cannot be trusted.
int watch_room(const Address& address, WatchOptions options, const Logger& log);

}  // namespace tickwire::detail
