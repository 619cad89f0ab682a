#include <CLI/CLI.hpp>

#include "relay_feed.hpp"
#include "server_commands.hpp"
#include "serving.hpp"

namespace tickwire::detail {

void add_relay_command(CommandLine& line, const ServerProgram& program) {
  const auto server = std::make_shared<ServerOptions>();
  const auto feed = std::make_shared<RelayFeedOptions>();
  const std::string start = program.name + " relay nats://127.0.0.1:4222";
  CLI::App& relay = line.command(
      "relay", "Serve to spectators a room of any game that run --publish sends to NATS",
      {start + " --listen 127.0.0.1:7787 --http 127.0.0.1:7788",
       start + " --room final --delay 120"},
      [&line, server, feed] {
        if (server->listen == "off" && server->http == "off") {
          throw UsageError("no client can come to a relay with --listen off and --http off");
        }
        server->room.name = feed->room;
        serve(*server, line.logger(),
              [&](const RoomOptions&, const Logger& log, Executor executor) {
                return std::make_shared<RelayFeed>(*feed, log, std::move(executor));
              });
        return exit_done;
      });
  relay.add_option("NATS_URL", feed->url, "nats://[USER:PASSWORD@]HOST[:PORT], or tls://...")
      ->type_name("")
      ->envname("TICKWIRE_NATS_URL")
      ->required();
  add_listening_flags(relay, *server);
  relay.add_option("--room", feed->room, "The room to serve")
      ->type_name("NAME")
      ->capture_default_str();
  relay
      .add_option_function<double>(
          "--delay",
          [feed](double seconds) { feed->delay = std::chrono::duration<double>(seconds); },
          "Show each tick this long after it was published")
      ->type_name("SECONDS")
      ->default_str("0")
      ->check(real_number(0, 86'400));
  add_flag_variables(relay);
}

}  // namespace tickwire::detail
