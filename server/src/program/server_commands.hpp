// The commands of a server's program. Each is in a file of its own.
#pragma once

#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::detail {

/// A server's program. It outlasts its command line.
struct ServerProgram {
  std::string name;
  std::vector<Simulation> simulations;
  RoomOptions defaults;

  /// An empty name means the only one. Throws UsageError, which lists the names.
  const Simulation& simulation(const std::string& game) const;
  bool offers(const std::string& game) const;
};

void add_run_command(CommandLine& line, const ServerProgram& program);
void add_replay_command(CommandLine& line, const ServerProgram& program);
void add_relay_command(CommandLine& line, const ServerProgram& program);
void add_token_command(CommandLine& line, const ServerProgram& program);
void add_verify_command(CommandLine& line, const ServerProgram& program);

}  // namespace tickwire::detail
