#include "program/server_commands.hpp"
#include "program/serving.hpp"
#include "recording/playback/playback_speed.hpp"
#include "replay/replay_feed.hpp"

namespace tickwire::detail {

void add_replay_command(CommandLine& line, const ServerProgram& program) {
  const auto server = std::make_shared<ServerOptions>();
  const auto feed = std::make_shared<ReplayFeedOptions>();
  const auto agones = std::make_shared<AgonesOptions>();
  const std::string start = program.name + " replay match.tickwire";
  Command replay = line.command(
      "replay", "Serve a recording of any game to ordinary clients",
      {start, start + " --from 600 --speed 0.25 --loop"}, [&line, server, feed, agones] {
        if (server->listen == "off" && server->http == "off") {
          throw UsageError("no client can come to a replay with --listen off and --http off");
        }
        serve(*server, *agones, line.logger(),
              [&](const RoomOptions&, const Logger& log, Executor executor) {
                return std::make_shared<ReplayFeed>(*feed, log, std::move(executor));
              });
        return exit_done;
      });
  replay.text("FILE", feed->file, "A recording").type("").required();
  add_listening_flags(replay, *server);
  replay
      .real("--speed", feed->speed, "How fast each client's playback starts; 1 is real time",
            slowest_playback, fastest_playback)
      .type("X");
  replay.whole("--from", feed->from, "Where each client's playback starts").type("TICK");
  replay.toggle("--loop", feed->loop, "At the end, start again instead of closing");
  add_lag_flag(replay, feed->lag);
  add_agones_flags(replay, *agones);
  replay.add_variables();
}

}  // namespace tickwire::detail
