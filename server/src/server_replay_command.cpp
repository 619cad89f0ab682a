#include <CLI/CLI.hpp>

#include "playback_speed.hpp"
#include "replay_feed.hpp"
#include "server_commands.hpp"
#include "serving.hpp"

namespace tickwire::detail {

void add_replay_command(CommandLine& line, const ServerProgram& program) {
  const auto server = std::make_shared<ServerOptions>();
  const auto feed = std::make_shared<ReplayFeedOptions>();
  const std::string start = program.name + " replay match.tickwire";
  CLI::App& replay = line.command(
      "replay", "Serve a recording of any game to ordinary clients",
      {start, start + " --from 600 --speed 0.25 --loop"}, [&line, server, feed] {
        if (server->listen == "off" && server->http == "off") {
          throw UsageError("no client can come to a replay with --listen off and --http off");
        }
        serve(*server, line.logger(),
              [&](const RoomOptions&, const Logger& log, Executor executor) {
                return std::make_shared<ReplayFeed>(*feed, log, std::move(executor));
              });
        return exit_done;
      });
  replay.add_option("FILE", feed->file, "A recording")->type_name("")->required();
  add_listening_flags(replay, *server);
  replay
      .add_option("--speed", feed->speed, "How fast each client's playback starts; 1 is real time")
      ->type_name("X")
      ->capture_default_str()
      ->check(real_number(slowest_playback, fastest_playback));
  replay.add_option("--from", feed->from, "Where each client's playback starts")
      ->type_name("TICK")
      ->transform(whole_number());
  replay.add_flag("--loop", feed->loop, "At the end, start again instead of closing");
  add_flag_variables(replay);
}

}  // namespace tickwire::detail
