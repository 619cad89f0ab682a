#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "tickwire/bots.hpp"

namespace tickwire::detail {

/// Counts times by their logarithm, to within 1%.
class TimeHistogram {
 public:
  void add(std::chrono::nanoseconds time);
  void add(const TimeHistogram& other);
  std::chrono::duration<double, std::nano> percentile(std::uint64_t percent) const;

 private:
  std::map<int, std::uint64_t> counts_;
};

/// What the bots of one thread have seen. Its size does not grow with the length of a run.
struct BotTally {
  void add(const BotTally& other);
  void add_figures(const Client::Figures& figures);
  BotsReport report(const BotsOptions& options) const;

  /// Only its counts are kept up.
  BotsReport counts;
  std::uint64_t never_connected = 0;
  /// Unanswered commands of bots whose room was still there.
  std::uint64_t overdue = 0;

  /// Summed over the bots, from each one's first tick on.
  std::uint64_t ticks = 0;
  std::uint64_t bytes = 0;
  std::chrono::duration<double> followed{};
  TimeHistogram latencies;
  TimeHistogram tick_gaps;
  TimeHistogram lags;

  /// The first of each kind.
  std::string refusal;
  std::string desync;
  std::string disconnect;
  std::string rejection;
};

/// Sets `first` unless it has been set.
inline void keep_first(std::string& first, std::string_view text) {
  if (first.empty()) first = text;
}

}  // namespace tickwire::detail
