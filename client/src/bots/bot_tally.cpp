#include "bots/bot_tally.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace tickwire::detail {
namespace {

// So neighbouring buckets differ by 1%.
constexpr double time_buckets_per_e = 100;

}  // namespace

void TimeHistogram::add(std::chrono::nanoseconds time) {
  const double nanoseconds = std::max(1.0, static_cast<double>(time.count()));
  ++counts_[static_cast<int>(std::lround(std::log(nanoseconds) * time_buckets_per_e))];
}

void TimeHistogram::add(const TimeHistogram& other) {
  for (const auto& [bucket, count] : other.counts_) counts_[bucket] += count;
}

std::chrono::duration<double, std::nano> TimeHistogram::percentile(std::uint64_t percent) const {
  std::uint64_t total = 0;
  for (const auto& [bucket, count] : counts_) total += count;
  std::uint64_t seen = 0;
  for (const auto& [bucket, count] : counts_) {
    seen += count;
    if (seen * 100 >= total * percent) {
      return std::chrono::duration<double, std::nano>{std::exp(bucket / time_buckets_per_e)};
    }
  }
  return {};
}

void BotTally::add_figures(const Client::Figures& figures) {
  using F = Client::Figures;
  F& sum = counts.figures;
  for (const auto count : {&F::corrections, &F::rollbacks, &F::replayed_ticks, &F::starved_inputs,
                           &F::buffered_inputs}) {
    sum.*count += figures.*count;
  }
  sum.deepest_rollback = std::max(sum.deepest_rollback, figures.deepest_rollback);
  sum.render_delay += figures.render_delay;
}

void BotTally::add(const BotTally& other) {
  using R = BotsReport;
  for (const auto count : {&R::connected, &R::on_quic, &R::desyncs, &R::disconnects, &R::cuts,
                           &R::sent, &R::accepted, &R::rejected, &R::lost, &R::unanswered}) {
    counts.*count += other.counts.*count;
  }
  add_figures(other.counts.figures);
  never_connected += other.never_connected;
  overdue += other.overdue;
  ticks += other.ticks;
  bytes += other.bytes;
  followed += other.followed;
  latencies.add(other.latencies);
  tick_gaps.add(other.tick_gaps);
  lags.add(other.lags);
  keep_first(refusal, other.refusal);
  keep_first(desync, other.desync);
  keep_first(disconnect, other.disconnect);
  keep_first(rejection, other.rejection);
}

BotsReport BotTally::report(const BotsOptions& options) const {
  BotsReport report = counts;
  report.count = options.count;
  if (ticks != 0 && followed.count() > 0) {
    report.ticks_per_second = static_cast<double>(ticks) / followed.count();
    report.bytes_per_client_tick = static_cast<double>(bytes) / static_cast<double>(ticks);
  }
  if (report.connected != 0) report.figures.render_delay /= static_cast<double>(report.connected);
  report.command_latency_p50 = latencies.percentile(50);
  report.command_latency_p99 = latencies.percentile(99);
  report.tick_gap_p50 = tick_gaps.percentile(50);
  report.tick_gap_p99 = tick_gaps.percentile(99);
  report.lag_p50 = lags.percentile(50);
  report.lag_p99 = lags.percentile(99);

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
