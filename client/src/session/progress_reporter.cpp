#include "client/session/progress_reporter.hpp"

#include <algorithm>

#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

std::uint32_t reported_microseconds(TimePoint::duration time) {
  const auto count = std::chrono::duration_cast<std::chrono::microseconds>(time).count();
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(count, 0, UINT32_MAX));
}

}  // namespace

void report_predictions(const PredictionCounters& counted, PredictionCounters& reported,
                        v1::Report& report) {
  report.set_corrections(static_cast<std::uint32_t>(counted.corrections - reported.corrections));
  report.set_rollbacks(static_cast<std::uint32_t>(counted.rollbacks - reported.rollbacks));
  report.set_replayed_ticks(
      static_cast<std::uint32_t>(counted.replayed_ticks - reported.replayed_ticks));
  reported = counted;
}

void ProgressReporter::note_news(TimePoint now) {
  if (interval_.count() > 0 && !news_at_) news_at_ = now;
}

void ProgressReporter::note_tick(TimePoint arrived_at, TimePoint now) {
  ++ticks_;
  arrived_at_ = arrived_at;
  note_news(now);
}

void ProgressReporter::note_pong(std::chrono::microseconds round_trip, TimePoint now) {
  round_trip_ = round_trip;
  note_news(now);
}

TimePoint ProgressReporter::due_at() const {
  return news_at_ ? std::max(*news_at_, not_before_) : TimePoint::max();
}

void ProgressReporter::write(v1::Report& report, TimePoint now) {
  news_at_.reset();
  not_before_ = now + interval_;
  report.set_ticks(ticks_);
  report.set_held(reported_microseconds(now - arrived_at_));
  if (round_trip_) report.set_round_trip(reported_microseconds(*round_trip_));
  round_trip_.reset();
}

}  // namespace tickwire::detail
