#include "client/flags/client_flags.hpp"
#include "client/flags/source.hpp"
#include "input/watcher.hpp"
#include "output/standard_output.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {

void add_watch_subcommand(CommandLine& program) {
  const auto options = std::make_shared<WatchOptions>();
  const auto address = std::make_shared<std::string>();
  ClientOptions& client = options->session.client;
  client.reconnect_for = std::chrono::seconds{5};
  client.outlast_restarts = false;

  Command command = program.command(
      "watch", "Follows a live world as a spectator, or as a player",
      {"tickwire-client watch localhost:7777",
       "tickwire-client watch localhost:7777 --json --ticks 600 --record seen.tickwire",
       R"(echo '{"Move": {"x": 1, "y": 0}}' | tickwire-client watch localhost:7777 --name ann --commands -)"},
      until_output_closes([options, address, &program] {
        return watch_room(address_argument(*address), *options, program.logger());
      }));
  command.text("ADDRESS", *address, "host:port or a URL, with an optional /room").required();
  command.toggle("--json", options->json, "Print one line of JSON a tick");
  command.toggle("--all", options->all, "Leave nothing out of the lines for a person");
  command.whole("--ticks", options->ticks, "Stop this many ticks after the first");
  add_encoding_flag(command, client);

  const Flag name = command.text("--name", client.name, "Join as a player with this name")
                        .not_empty()
                        .type("NAME");
  add_join_flag(command, options->session.join_json).needs(name);
  command
      .text("--commands", options->commands,
            R"(Send these, one a line: {"Move": {"x": 1}, "tick": 30}. The tick is optional, and )"
            R"(so is the command. A server in lockstep waits until a line names a later tick)")
      .not_empty()
      .type("FILE|-")
      .needs(name);

  const Flag record =
      command.text("--record", client.record, "Record what is received").not_empty().type("FILE");
  command.toggle("--overwrite", client.overwrite, "Replace the recording if it exists")
      .needs(record);

  command.seconds("--reconnect-for", client.reconnect_for,
                  "How long to keep trying after the connection is lost", 0, most_seconds);
  command.toggle("--outlast-restarts", client.outlast_restarts,
                 "Keep trying, too, when the server stops with its room saved");
  add_timeout_flag(command, client);
  add_security_flags(command, client);
  add_memory_limit_flag(command, client.memory_limit);
}

}  // namespace tickwire::detail
