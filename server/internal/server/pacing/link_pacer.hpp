#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "server/pacing/byte_budget.hpp"
#include "server/pacing/link_meter.hpp"
#include "server/pacing/stride_control.hpp"

namespace tickwire::detail {

inline constexpr Seconds longest_lag_limit{3600};

/// Nothing for zero. Throws OptionError if it is not a value of RoomLimits::lag.
std::optional<Seconds> checked_lag_limit(Seconds lag);

/// Says how often one client that can be thinned is to get a tick, by its link and its budget.
class LinkPacer {
 public:
  /// Without a `lag_limit`, it measures the link and thins only for a budget.
  LinkPacer(std::optional<Seconds> lag_limit, TimePoint welcomed_at);

  std::chrono::milliseconds report_interval() const;
  LinkMeter& meter() { return meter_; }
  const LinkMeter& meter() const { return meter_; }
  void set_budget(std::size_t bytes_per_second) { budget_.set_rate(bytes_per_second); }

  /// Call it in each tick of the source. `sent_bytes` counts all that have left the server, and
  /// `due` says whether the client's present stride has a delta now.
  void begin_tick(TimePoint now, Seconds tick_time, std::uint64_t sent_bytes, bool due);
  /// A delta of that stride has been queued.
  void note_delta(std::uint32_t stride, std::uint64_t bytes);

  std::uint32_t wanted_stride() const { return limits() ? control_.wanted() : 1; }
  /// Whether the client goes on falling behind at the longest stride.
  bool is_hopeless() const;
  /// Whether to tell the meter of losses: while a tick is late, and otherwise now and then.
  bool wants_losses(TimePoint now);
  bool is_over_budget() const { return budget_.load().wait > situation_.limit / 4; }
  /// Whether nothing is on its way or owed any more, as far as that matters to it.
  bool has_drained() const;

 private:
  bool limits() const { return lag_limit_ || budget_.is_set(); }
  bool is_over_limit() const { return situation_.load.wait > situation_.limit; }

  std::optional<Seconds> lag_limit_;
  LinkMeter meter_;
  TimePoint losses_due_at_;
  ByteBudget budget_;
  StrideControl control_;
  StrideControl::Situation situation_{};
  // How often the link has been found working and over its limit, since it became too thin.
  int strikes_ = 0;
  std::uint64_t reported_at_strike_ = 0;
};

}  // namespace tickwire::detail
