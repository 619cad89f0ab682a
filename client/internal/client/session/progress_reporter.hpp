#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include "client/transport/client_transport.hpp"

namespace tickwire::v1 {
class Report;
}

namespace tickwire::detail {

/// What a client's predictions have come to, in all.
struct PredictionCounters {
  std::uint64_t corrections = 0;
  std::uint64_t rollbacks = 0;
  std::uint64_t replayed_ticks = 0;
  std::uint64_t deepest_rollback = 0;

  void note_rollback(std::uint64_t ticks, bool corrected) {
    corrections += corrected ? 1 : 0;
    ++rollbacks;
    replayed_ticks += ticks;
    deepest_rollback = std::max(deepest_rollback, ticks);
  }
};

/// Puts in a report what has been counted since `reported`, which then catches up.
void report_predictions(const PredictionCounters& counted, PredictionCounters& reported,
                        v1::Report& report);

/// Says when one connection owes its server a report of how far it has got, and what is in it.
class ProgressReporter {
 public:
  /// None is ever due.
  ProgressReporter() = default;
  /// For a welcome with this interval. Unless that is zero, one is due at once.
  ProgressReporter(std::chrono::milliseconds interval, TimePoint arrived_at)
      : interval_(interval), arrived_at_(arrived_at) {
    note_news(arrived_at);
  }

  void note_tick(TimePoint arrived_at, TimePoint now);
  void note_pong(std::chrono::microseconds round_trip, TimePoint now);

  TimePoint due_at() const;
  /// While more ticks are waiting, it is better to report them together.
  TimePoint overdue_at() const { return news_at_ ? due_at() + interval_ : TimePoint::max(); }
  void write(v1::Report& report, TimePoint now);

 private:
  void note_news(TimePoint now);

  std::chrono::milliseconds interval_{};
  std::uint64_t ticks_ = 0;
  TimePoint arrived_at_;
  std::optional<std::chrono::microseconds> round_trip_;
  // When the first thing happened that it has not reported.
  std::optional<TimePoint> news_at_;
  TimePoint not_before_;
};

}  // namespace tickwire::detail
