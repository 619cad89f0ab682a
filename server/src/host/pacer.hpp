// When each tick is due. Time is passed in.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace tickwire::detail {

/// Counts ticks from a fixed origin, so that neither rounding nor a late tick causes drift.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;

  /// Lateness up to this is made up for by ticking sooner. Any more is given up.
  static constexpr std::chrono::milliseconds catch_up_limit{100};

  /// Ticks a second, or nothing for no waiting. A new rate starts with a whole period.
  void set_rate(std::optional<double> rate, Clock::time_point now);
  Clock::time_point due() const;
  /// Makes the next tick due now, after a pause that should not be made up for.
  void restart(Clock::time_point now);
  /// Call it as a tick begins. Returns the time that was given up.
  Clock::duration begin_tick(Clock::time_point now);

 private:
  std::optional<double> rate_;
  Clock::time_point origin_;
  std::uint64_t ticks_ = 0;
};

}  // namespace tickwire::detail
