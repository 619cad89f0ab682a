#include "client/bots/bot_player.hpp"
#include "client/flags/bots_flags.hpp"
#include "client/flags/client_flags.hpp"
#include "output/standard_output.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {

void add_bots_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<BotsFlags>();
  const auto join = std::make_shared<std::string>();
  const auto run = [join](std::string_view address, const BotsOptions& options) {
    return run_bot_players(address, options, [&](BotSeat seat) {
      seat.options.join_json = *join;
      return make_random_player(std::move(seat));
    });
  };
  Command command = program.command(
      "bots", "Plays with headless players that send commands and check their mirrors",
      {"tickwire-client bots localhost:7777 --count 200 --duration 60 --cut-every 10",
       "tickwire-client bots localhost:7777 --count 1000 --mirrors 50 --ramp-up 5 --json"},
      until_output_closes([flags, run] {
        flags->play(run, write_output);
        return exit_done;
      }));
  flags->add_to(command);
  BotsOptions& bots = flags->options();
  command.whole("--mirrors", bots.mirrors,
                "How many keep and check a mirror, if not all; the rest only read frames", 0,
                1'000'000);
  command.toggle("--hold-input", bots.hold_input,
                 "Send the game's input for every tick, as a player does; turns change it");
  add_join_flag(command, *join);
}

}  // namespace tickwire::detail
