#pragma once

#include "command_line.hpp"
#include "tickwire/server_options.hpp"

namespace CLI {
class Option;
}

namespace tickwire::detail {

/// Adds the flags of TLS, tokens, spectators and each client's limits. `options` must outlast the
/// command.
void add_security_flags(CLI::App& command, ServerOptions& options);
/// Adds the limits that only a live room has.
void add_player_limit_flags(CLI::App& command, RoomOptions& room);
/// An unset shell variable must not pass for a wish to go without the file.
CLI::Validator file_name();

/// A flag for a time of at least a tenth of a second.
CLI::Option* add_seconds_option(CLI::App& command, const char* flag,
                                std::chrono::milliseconds& value, const char* help);

}  // namespace tickwire::detail
