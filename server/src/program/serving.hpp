// What the commands that serve clients share: their flags, and their life as a process.
#pragma once

#include <functional>

#include "cli/command_line.hpp"
#include "host/host.hpp"
#include "program/agones.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// Adds --listen, --http and the flags that go with it. `options` must outlast the command.
void add_listening_flags(Command& command, ServerOptions& options);

/// Adds --max-lag. `lag` must outlast the command.
Flag add_lag_flag(Command& command, std::chrono::duration<double>& lag);

/// Adds --agones-idle-time, and --agones unless that is wanted anyway. `agones` must outlast the
/// command.
void add_agones_flags(Command& command, AgonesOptions& agones);

/// Opens the ports and the one room, prints the addresses and serves until that room ends or a
/// signal comes. Under Agones it returns only after a signal. Throws if anything fails.
void serve(ServerOptions options, const AgonesOptions& pod, const Logger& log, RoomMaker make_room,
           const Simulation* simulation = nullptr, std::function<void()> after_tick = {});

}  // namespace tickwire::detail
