#include "bot_tally.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace tickwire::detail {
namespace {

// So neighbouring buckets differ by 1%.
constexpr double latency_buckets_per_e = 100;

std::chrono::duration<double, std::nano> latency_percentile(
    const std::map<int, std::uint64_t>& latencies, std::uint64_t percent) {
  std::uint64_t total = 0;
  for (const auto& [bucket, count] : latencies) total += count;
  std::uint64_t seen = 0;
  for (const auto& [bucket, count] : latencies) {
    seen += count;
    if (seen * 100 >= total * percent) {
      return std::chrono::duration<double, std::nano>{std::exp(bucket / latency_buckets_per_e)};
    }
  }
  return {};
}

}  // namespace

void BotTally::add_latency(std::chrono::nanoseconds latency) {
  const double nanoseconds = std::max(1.0, static_cast<double>(latency.count()));
  ++latencies[static_cast<int>(std::lround(std::log(nanoseconds) * latency_buckets_per_e))];
}

void BotTally::add(const BotTally& other) {
  using R = BotsReport;
  for (const auto count : {&R::connected, &R::desyncs, &R::disconnects, &R::cuts, &R::sent,
                           &R::accepted, &R::rejected, &R::lost, &R::unanswered}) {
    counts.*count += other.counts.*count;
  }
  never_connected += other.never_connected;
  overdue += other.overdue;
  ticks += other.ticks;
  bytes += other.bytes;
  followed += other.followed;
  for (const auto& [bucket, count] : other.latencies) latencies[bucket] += count;
  keep_first(refusal, other.refusal);
  keep_first(desync, other.desync);
  keep_first(disconnect, other.disconnect);
  keep_first(rejection, other.rejection);
}

BotsReport BotTally::report(const BotsOptions& options) const {
  BotsReport report = counts;
  if (ticks != 0 && followed.count() > 0) {
    report.ticks_per_second = static_cast<double>(ticks) / followed.count();
    report.bytes_per_client_tick = static_cast<double>(bytes) / static_cast<double>(ticks);
  }
  report.latency_p50 = latency_percentile(latencies, 50);
  report.latency_p99 = latency_percentile(latencies, 99);

  std::vector<std::string>& failures = report.failures;
  if (never_connected != 0) {
    failures.push_back(fmt::format("{} of {} bots did not get in (the first: {})", never_connected,
                                   options.count, refusal));
  }
  if (report.desyncs != 0) {
    failures.push_back(fmt::format("desyncs: {} (the first: {})", report.desyncs, desync));
  }
  if (report.disconnects != 0) {
    failures.push_back(
        fmt::format("unexpected disconnects: {} (the first: {})", report.disconnects, disconnect));
  }
  if (overdue != 0) failures.push_back(fmt::format("commands not answered in time: {}", overdue));
  const std::uint64_t answered = report.accepted + report.rejected;
  if (static_cast<double>(report.rejected) > options.max_rejected * static_cast<double>(answered)) {
    failures.push_back(fmt::format(
        "{} of {} commands were rejected, and the limit is a fraction of {} (the first: {})",
        report.rejected, answered, options.max_rejected, rejection));
  }
  return report;
}

}  // namespace tickwire::detail
