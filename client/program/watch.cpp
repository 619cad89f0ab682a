#include <CLI/CLI.hpp>

#include "live_room.hpp"
#include "source.hpp"
#include "standard_output.hpp"
#include "subcommands.hpp"
#include "watcher.hpp"

namespace tickwire::detail {

void add_watch_subcommand(CommandLine& program) {
  const auto options = std::make_shared<WatchOptions>();
  const auto address = std::make_shared<std::string>();
  ClientOptions& client = options->session.client;
  client.reconnect_for = std::chrono::seconds{5};
  client.outlast_restarts = false;

  CLI::App& command = program.command(
      "watch", "Follows a live world as a spectator, or as a player",
      {"tickwire-client watch localhost:7777",
       "tickwire-client watch localhost:7777 --json --ticks 600 --record seen.tickwire",
       R"(echo '{"Move": {"x": 1, "y": 0}}' | tickwire-client watch localhost:7777 --name ann --commands -)"},
      until_output_closes([options, address, &program] {
        return watch_room(address_argument(*address), *options, program.logger());
      }));
  command.add_option("ADDRESS", *address, "host:port or a URL, with an optional /room")->required();
  command.add_flag("--json", options->json, "Print one line of JSON a tick");
  command.add_flag("--all", options->all, "Leave nothing out of the lines for a person");
  command.add_option("--ticks", options->ticks, "Stop this many ticks after the first")
      ->transform(whole_number())
      ->type_name("N");
  add_encoding_flag(command, client);

  CLI::Option* name = command.add_option("--name", client.name, "Join as a player with this name")
                          ->check(not_empty())
                          ->type_name("NAME");
  add_join_flag(command, options->session.join_json)->needs(name);
  command
      .add_option(
          "--commands", options->commands,
          R"(Send these, one a line: {"Move": {"x": 1}, "tick": 30}. The tick is optional, and )"
          R"(so is the command. A server in lockstep waits until a line names a later tick)")
      ->check(not_empty())
      ->type_name("FILE|-")
      ->needs(name);

  CLI::Option* record = command.add_option("--record", client.record, "Record what is received")
                            ->check(not_empty())
                            ->type_name("FILE");
  command.add_flag("--overwrite", client.overwrite, "Replace the recording if it exists")
      ->needs(record);

  add_seconds_flag(command, "--reconnect-for", client.reconnect_for, 0,
                   "How long to keep trying after the connection is lost");
  command.add_flag("--outlast-restarts", client.outlast_restarts,
                   "Keep trying, too, when the server stops with its room saved");
  add_timeout_flag(command, client);
  add_security_flags(command, client);
  add_memory_limit_flag(command, client.memory_limit);
}

}  // namespace tickwire::detail
