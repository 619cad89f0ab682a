// The subcommands of tickwire-client. Each is in the file that has its name.
#pragma once

#include "cli/command_line.hpp"

namespace tickwire::detail {

void add_watch_subcommand(CommandLine& program);
void add_replay_subcommand(CommandLine& program);
void add_state_subcommand(CommandLine& program);
void add_bots_subcommand(CommandLine& program);
void add_schema_subcommand(CommandLine& program);
void add_info_subcommand(CommandLine& program);
void add_diff_subcommand(CommandLine& program);

}  // namespace tickwire::detail
