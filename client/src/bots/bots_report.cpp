#include <spdlog/fmt/fmt.h>

#include <ostream>

#include "cli/printable.hpp"
#include "tickwire/bots.hpp"

namespace tickwire {

std::ostream& operator<<(std::ostream& out, const BotsReport& report) {
  out << fmt::format(
      "connected    {} of {}\n"
      "desyncs      {}\n"
      "disconnects  {} unexpected, {} cut on purpose\n"
      "ticks        {:.1f} a second, of {:.1f} bytes for each bot\n"
      "tick gap     {:.1f} ms median, {:.1f} ms at the 99th percentile\n"
      "commands     {} sent: {} accepted, {} rejected, {} lost, {} unanswered\n",
      report.connected, report.count, report.desyncs, report.disconnects, report.cuts,
      report.ticks_per_second, report.bytes_per_client_tick, report.tick_gap_p50.count(),
      report.tick_gap_p99.count(), report.sent, report.accepted, report.rejected, report.lost,
      report.unanswered);
  if (report.on_quic != 0)
    out << fmt::format("on QUIC      {} of {}\n", report.on_quic, report.connected);
  if (report.accepted + report.rejected != 0) {
    out << fmt::format("latency      {:.1f} ms median, {:.1f} ms at the 99th percentile\n",
                       report.command_latency_p50.count(), report.command_latency_p99.count());
  }
  if (report.lag_p99.count() > 0) {
    out << fmt::format("lag          {:.1f} ms median, {:.1f} ms at the 99th percentile\n",
                       report.lag_p50.count(), report.lag_p99.count());
  }
  const Client::Figures& figures = report.figures;
  if (report.connected != 0) {
    out << fmt::format("picture      {:.1f} ms of render delay; {} starved inputs\n",
                       figures.render_delay.count(), figures.starved_inputs);
  }
  if (figures.corrections + figures.rollbacks != 0) {
    out << fmt::format("prediction   {} corrections; {} rollbacks of {} ticks in all, {} at most\n",
                       figures.corrections, figures.rollbacks, figures.replayed_ticks,
                       figures.deepest_rollback);
  }
  for (const std::string& failure : report.failures) {
    out << "failed       " << detail::printable(failure) << '\n';
  }
  return out;
}

}  // namespace tickwire
