#include <boost/nowide/args.hpp>

#include "output/standard_output.hpp"
#include "subcommands/subcommands.hpp"

int main(int argc, char** argv) {
  using namespace tickwire::detail;
  [[maybe_unused]] const boost::nowide::args in_utf8(argc, argv);
  prepare_standard_streams();
  CommandLine program{
      "tickwire-client",
      "Watches, plays, loads and inspects any Tickwire game, live or recorded.",
      {"tickwire-client watch localhost:7777", "tickwire-client state localhost:7777 > scene.json",
       "tickwire-client bots localhost:7777 --count 200 --duration 60"}};
  add_watch_subcommand(program);
  add_replay_subcommand(program);
  add_state_subcommand(program);
  add_bots_subcommand(program);
  add_schema_subcommand(program);
  add_info_subcommand(program);
  add_diff_subcommand(program);
  return program.run(argc, argv);
}
