#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <sstream>

#include "cli/progress.hpp"
#include "client/bots/bot_player.hpp"
#include "input/interrupt.hpp"
#include "input/source.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "subcommands/shared_flags.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

struct BotsFlags {
  std::string address;
  bool json = false;
  std::uint64_t latency_ms = 0;
  std::string name = "bot";
  std::string join;
  std::string auth_key;
  ClientOptions client;
  BotsOptions bots;
};

std::string bots_json(const BotsReport& report) {
  const auto rounded = [](double figure) { return std::round(figure * 100) / 100; };
  return fmt::format(
      R"({{"connected": {}, "desyncs": {}, "disconnects": {}, "cuts": {}, "sent": {}, )"
      R"("accepted": {}, "rejected": {}, "lost": {}, "unanswered": {}, "ticks_per_second": {}, )"
      R"("bytes_per_client_tick": {}, "command_latency_ms": {{"p50": {}, "p99": {}}}, )"
      R"("tick_gap_ms": {{"p50": {}, "p99": {}}}, "lag_ms": {{"p50": {}, "p99": {}}}, )"
      R"("starved_inputs": {}, "render_delay_ms": {}, "on_quic": {}, "passed": {}}})"
      "\n",
      report.connected, report.desyncs, report.disconnects, report.cuts, report.sent,
      report.accepted, report.rejected, report.lost, report.unanswered,
      rounded(report.ticks_per_second), rounded(report.bytes_per_client_tick),
      rounded(report.command_latency_p50.count()), rounded(report.command_latency_p99.count()),
      rounded(report.tick_gap_p50.count()), rounded(report.tick_gap_p99.count()),
      rounded(report.lag_p50.count()), rounded(report.lag_p99.count()),
      report.figures.starved_inputs, rounded(report.figures.render_delay.count()), report.on_quic,
      report.failures.empty());
}

BotsReport play_bots(const BotsFlags& flags) {
  BotsOptions options = flags.bots;
  if (!flags.auth_key.empty())
    options.auth_key = AuthKey::from_file(path_from_utf8(flags.auth_key));
  Progress progress{"playing",
                    static_cast<std::uint64_t>((options.ramp_up + options.duration).count())};
  options.latency = std::chrono::milliseconds{flags.latency_ms};
  options.configure = [&](std::size_t index, ClientOptions& client) {
    client = flags.client;
    client.name = flags.name + std::to_string(index);
  };
  options.keep_going = [&](std::chrono::milliseconds elapsed) {
    progress.update(static_cast<std::uint64_t>(elapsed.count()));
    return !interrupted();
  };
  catch_interrupts();
  return run_bot_players(address_argument(flags.address).url(), options, [&](BotSeat seat) {
    seat.options.join_json = flags.join;
    return make_random_player(std::move(seat));
  });
}

int run_bots_subcommand(const BotsFlags& flags) {
  const BotsReport report = play_bots(flags);
  write_output(flags.json ? bots_json(report) : (std::ostringstream{} << report).str());
  if (!report) throw Error(fmt::format("{}", fmt::join(report.failures, "; ")));
  return exit_done;
}

}  // namespace

void add_bots_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<BotsFlags>();
  BotsOptions& bots = flags->bots;
  flags->client.reconnect_for = std::chrono::seconds{5};
  flags->client.outlast_restarts = false;

  Command command = program.command(
      "bots", "Plays with headless players that send commands and check their mirrors",
      {"tickwire-client bots localhost:7777 --count 200 --duration 60 --cut-every 10",
       "tickwire-client bots localhost:7777 --count 1000 --mirrors 50 --ramp-up 5 --json"},
      until_output_closes([flags] { return run_bots_subcommand(*flags); }));
  command.text("ADDRESS", flags->address, "host:port or a URL, with an optional /room").required();
  command.whole("--count", bots.count, "How many bots", 1, 1'000'000).show_default();
  command.seconds("--duration", bots.duration, "How long they play, after the ramp-up", 0,
                  most_seconds);
  command.seconds("--ramp-up", bots.ramp_up, "The time over which they connect", 0, most_seconds);
  command.toggle("--json", flags->json, "Print the report as one JSON object");
  command.whole("--seed", bots.seed, "Decides each bot's commands").show_default();
  command.whole("--mirrors", bots.mirrors,
                "How many keep and check a mirror, if not all; the rest only read frames", 0,
                1'000'000);
  command.real("--command-rate", bots.command_rate, "Commands a second from each bot", 0, 1000)
      .type("HZ");
  command.toggle("--hold-input", bots.hold_input,
                 "Send the game's input for every tick, as a player does; turns change it");
  command
      .real("--max-rejected", bots.max_rejected, "Fail if more of the commands are rejected", 0, 1)
      .type("FRACTION");
  command.whole("--latency", flags->latency_ms, "Milliseconds added to each round trip", 0, 60'000)
      .show_default()
      .type("MS");
  command
      .whole("--bandwidth", bots.bytes_per_second,
             "Bytes a second that each bot's link carries from the server; 0 is no limit", 0,
             std::uint64_t{1} << 40U)
      .type("BYTES");
  command
      .real("--loss", bots.loss, "The share of packets lost each way; needs udp:// or quic://", 0,
            0.5)
      .type("FRACTION");
  command.seconds("--cut-every", bots.cut_every,
                  "Cut each bot's connection at random, this often on average; 0 is never", 0,
                  most_seconds);
  command
      .whole("--rooms", bots.rooms,
             "Spread the bots over rooms with the address's name, or room, and a number from 0", 0,
             1'000'000)
      .show_default();
  command.whole("--threads", bots.threads, "How many threads share the bots", 1, 256)
      .show_default();
  command.text("--name", flags->name, "What each bot's name begins with")
      .type("PREFIX")
      .show_default();
  add_join_flag(command, flags->join);
  add_encoding_flag(command, flags->client);
  command.seconds("--reconnect-for", flags->client.reconnect_for,
                  "How long a bot keeps trying after its connection is lost", 0, most_seconds);
  add_timeout_flag(command, flags->client);
  add_security_flags(command, flags->client);
  command.text("--auth-key", flags->auth_key, "The server's key: each bot signs its own token")
      .not_empty()
      .type("FILE")
      .variable("TICKWIRE_AUTH_KEY");
  command.pairs("--claim", bots.claims, "A further claim in those tokens, such as aud=game");
  add_memory_limit_flag(command, flags->client.memory_limit);
}

}  // namespace tickwire::detail
