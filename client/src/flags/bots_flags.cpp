#include "client/flags/bots_flags.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <sstream>
#include <utility>

#include "cli/interrupt.hpp"
#include "cli/progress.hpp"
#include "client/flags/client_flags.hpp"
#include "client/flags/source.hpp"
#include "platform/utf8_path.hpp"

namespace tickwire::detail {
namespace {

std::string bots_json(const BotsReport& report) {
  const auto rounded = [](double figure) { return std::round(figure * 100) / 100; };
  return fmt::format(
      R"({{"connected": {}, "desyncs": {}, "disconnects": {}, "cuts": {}, "sent": {}, )"
      R"("accepted": {}, "rejected": {}, "lost": {}, "unanswered": {}, "ticks_per_second": {}, )"
      R"("bytes_per_client_tick": {}, "command_latency_ms": {{"p50": {}, "p99": {}}}, )"
      R"("tick_gap_ms": {{"p50": {}, "p99": {}}}, "lag_ms": {{"p50": {}, "p99": {}}}, )"
      R"("starved_inputs": {}, "render_delay_ms": {}, "corrections": {}, "rollbacks": {}, )"
      R"("on_quic": {}, "passed": {}}})"
      "\n",
      report.connected, report.desyncs, report.disconnects, report.cuts, report.sent,
      report.accepted, report.rejected, report.lost, report.unanswered,
      rounded(report.ticks_per_second), rounded(report.bytes_per_client_tick),
      rounded(report.command_latency_p50.count()), rounded(report.command_latency_p99.count()),
      rounded(report.tick_gap_p50.count()), rounded(report.tick_gap_p99.count()),
      rounded(report.lag_p50.count()), rounded(report.lag_p99.count()),
      report.figures.starved_inputs, rounded(report.figures.render_delay.count()),
      report.figures.corrections, report.figures.rollbacks, report.on_quic,
      report.failures.empty());
}

}  // namespace

BotsFlags::BotsFlags(BotsOptions defaults)
    : options_(std::move(defaults)),
      client_{.reconnect_for = std::chrono::seconds{5}, .outlast_restarts = false},
      latency_ms_(static_cast<std::uint64_t>(options_.latency.count())) {}

void BotsFlags::add_to(Command& command) {
  command.text("ADDRESS", address_, "host:port or a URL, with an optional /room").required();
  command.whole("--count", options_.count, "How many bots", 1, 1'000'000).show_default();
  command.seconds("--duration", options_.duration, "How long they play, after the ramp-up", 0,
                  most_seconds);
  command.seconds("--ramp-up", options_.ramp_up, "The time over which they connect", 0,
                  most_seconds);
  command.toggle("--json", json_, "Print the report as one JSON object");
  command.whole("--seed", options_.seed, "Decides each bot's random draws").show_default();
  command.real("--command-rate", options_.command_rate, "Turns a second of each bot", 0, 1000)
      .type("HZ");
  command
      .real("--max-rejected", options_.max_rejected, "Fail if more of the commands are rejected", 0,
            1)
      .type("FRACTION");
  command.whole("--latency", latency_ms_, "Milliseconds added to each round trip", 0, 60'000)
      .show_default()
      .type("MS");
  command
      .whole("--bandwidth", options_.bytes_per_second,
             "Bytes a second that each bot's link carries from the server; 0 is no limit", 0,
             std::uint64_t{1} << 40U)
      .type("BYTES");
  command
      .real("--loss", options_.loss, "The share of packets lost each way; needs udp:// or quic://",
            0, 0.5)
      .type("FRACTION");
  command.seconds("--cut-every", options_.cut_every,
                  "Cut each bot's connection at random, this often on average; 0 is never", 0,
                  most_seconds);
  command
      .whole("--rooms", options_.rooms,
             "Spread the bots over rooms with the address's name, or room, and a number from 0", 0,
             1'000'000)
      .show_default();
  command.whole("--threads", options_.threads, "How many threads share the bots", 1, 256)
      .show_default();
  command.text("--name", name_, "What each bot's name begins with").type("PREFIX").show_default();
  add_encoding_flag(command, client_);
  command.seconds("--reconnect-for", client_.reconnect_for,
                  "How long a bot keeps trying after its connection is lost", 0, most_seconds);
  add_timeout_flag(command, client_);
  add_security_flags(command, client_);
  command.text("--auth-key", auth_key_, "The server's key: each bot signs its own token")
      .not_empty()
      .type("FILE")
      .variable("TICKWIRE_AUTH_KEY");
  command.pairs("--claim", options_.claims, "A further claim in those tokens, such as aud=game");
  add_memory_limit_flag(command, client_.memory_limit);
}

void BotsFlags::play(const Runner& run, const std::function<void(std::string_view)>& write) const {
  BotsOptions options = options_;
  if (!auth_key_.empty()) options.auth_key = AuthKey::from_file(path_from_utf8(auth_key_));
  options.latency = std::chrono::milliseconds{latency_ms_};
  options.configure = [this](std::size_t index, ClientOptions& client) {
    client = client_;
    client.name = name_ + std::to_string(index);
    if (options_.configure) options_.configure(index, client);
  };
  const BotsReport report = [&] {
    Progress progress{"playing",
                      static_cast<std::uint64_t>((options.ramp_up + options.duration).count())};
    options.keep_going = [&](std::chrono::milliseconds elapsed) {
      progress.update(static_cast<std::uint64_t>(elapsed.count()));
      return !interrupted() && (!options_.keep_going || options_.keep_going(elapsed));
    };
    catch_interrupts();
    return run(address_argument(address_).url(), options);
  }();
  write(json_ ? bots_json(report) : (std::ostringstream{} << report).str());
  if (!report) throw Error(fmt::format("{}", fmt::join(report.failures, "; ")));
}

}  // namespace tickwire::detail
