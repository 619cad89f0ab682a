#pragma once

#include "cli/command_line.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// Adds the flags of TLS, tokens, spectators and each client's limits. `options` must outlast the
/// command.
void add_security_flags(Command& command, ServerOptions& options);
/// Adds the limits that only a live room has.
void add_player_limit_flags(Command& command, RoomOptions& room);

}  // namespace tickwire::detail
