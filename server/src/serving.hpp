// What the commands that serve clients share: their flags, and their life as a process.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "command_line.hpp"
#include "feed.hpp"
#include "tick_writer.hpp"
#include "tickwire/page.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// Adds --listen, --http and the flags that go with it. `options` must outlast the command.
void add_listening_flags(CLI::App& command, ServerOptions& options);

/// Gives each flag that the command has so far its variable: TICKWIRE_TICK_RATE for --tick-rate.
void add_flag_variables(CLI::App& command);

/// Opens the ports, makes the feed, prints the addresses and serves until the feed ends or a signal
/// comes. Throws if anything fails.
void serve(ServerOptions options, const Logger& log,
           const std::function<std::unique_ptr<Feed>(Executor)>& make_feed,
           const std::function<void()>& after_tick = {}, Page game_page = {});

}  // namespace tickwire::detail
