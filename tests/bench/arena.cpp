// Arena over loopback TCP: the latency of one player's commands, and then 200 bots for a minute
// while their connections are cut. Exits with 1 if a target is missed.
#include <iomanip>
#include <iostream>

#include "examples/arena_over_tcp.hpp"

int main() {
  using namespace std::chrono_literals;
  const auto print_latency = [](const std::string& name, const tickwire::BotsReport& report) {
    std::cout << std::fixed << std::setprecision(1) << name << ": latency p50 "
              << report.command_latency_p50.count() << " ms, p99 "
              << report.command_latency_p99.count() << " ms; " << report.ticks_per_second
              << " ticks a second, " << report.bytes_per_client_tick << " bytes a tick\n";
    for (const std::string& failure : report.failures) std::cout << "  " << failure << '\n';
    return report;
  };
  const auto alone =
      arena::play_with_bots({.count = 1, .duration = 10s, .command_rate = 30}).report;
  bool passed =
      print_latency("one player", alone) && alone.command_latency_p50 <= 1000.0ms / 60 + 2ms;

  const auto [report, sent, applied, mismatches] =
      arena::play_with_bots({.count = 200, .duration = 60s, .command_rate = 30, .cut_every = 5s});
  passed &= print_latency("200 with cuts", report) && mismatches == 0 && applied == sent;
  std::cout << report.cuts << " cuts, " << report.desyncs << " desyncs; shots: " << sent
            << " sent, " << applied << " applied, " << report.rejected << " rejected by the game; "
            << mismatches << " bots differ in count or order\n";
  return passed ? 0 : 1;
}
