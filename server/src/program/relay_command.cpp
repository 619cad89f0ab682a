#include "program/server_commands.hpp"
#include "program/serving.hpp"
#include "relay/relay_feed.hpp"

namespace tickwire::detail {

void add_relay_command(CommandLine& line, const ServerProgram& program) {
  const auto server = std::make_shared<ServerOptions>();
  const auto feed = std::make_shared<RelayFeedOptions>();
  const auto agones = std::make_shared<AgonesOptions>();
  const std::string start = program.name + " relay nats://127.0.0.1:4222";
  Command relay = line.command(
      "relay", "Serve to spectators a room of any game that run --publish sends to NATS",
      {start + " --listen 127.0.0.1:7787 --http 127.0.0.1:7788",
       start + " --room final --delay 120"},
      [&line, server, feed, agones] {
        if (server->listen == "off" && server->http == "off") {
          throw UsageError("no client can come to a relay with --listen off and --http off");
        }
        server->room.name = feed->room;
        serve(*server, *agones, line.logger(),
              [&](const RoomOptions&, const Logger& log, Executor executor) {
                return std::make_shared<RelayFeed>(*feed, log, std::move(executor));
              });
        return exit_done;
      });
  relay
      .text("NATS_URL", feed->url,
            "nats://[USER:PASSWORD@]HOST[:PORT], or tls://..., then perhaps ?ca=FILE&creds=FILE")
      .type("")
      .variable("TICKWIRE_NATS_URL")
      .required();
  add_listening_flags(relay, *server);
  relay.text("--room", feed->room, "The room to serve").type("NAME").show_default();
  relay.seconds("--delay", feed->delay, "Show each tick this long after it was published", 0,
                86'400);
  add_lag_flag(relay, feed->lag);
  add_agones_flags(relay, *agones);
  relay.add_variables();
}

}  // namespace tickwire::detail
