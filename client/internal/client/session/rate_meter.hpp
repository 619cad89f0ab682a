#pragma once

#include <cstdint>
#include <deque>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// Finds how many ticks really come in a second: fewer than a room's rate if it is overloaded.
/// Jitter and a single stall or pause do not change the answer.
class RateMeter {
 public:
  explicit RateMeter(double stated = 0) : stated_(stated), rate_(stated) {}

  double stated() const { return stated_; }
  /// The stated rate, unless ticks have come clearly slower or faster for about a second.
  double rate() const { return rate_; }
  void note(std::uint64_t tick, TimePoint at);
  /// Later ticks have nothing to do with those before.
  void forget() { points_.clear(); }

 private:
  struct Point {
    double tick;
    TimePoint at;
  };

  void measure();

  double stated_;
  double rate_;
  // Of each short stretch of time, the tick that was held up least. The last stretch is still open.
  std::deque<Point> points_;
  TimePoint stretch_began_;
};

}  // namespace tickwire::detail
