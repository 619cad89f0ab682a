#pragma once

#include <optional>

#include "host/pacer.hpp"

namespace tickwire::detail {

/// Decides when a room ticks, and when its sockets and other rooms get the thread instead. Time is
/// passed in.
class TickSchedule {
 public:
  using Clock = Pacer::Clock;

  /// Ticks a second, or nothing to tick whenever the feed is ready.
  void set_pace(std::optional<double> pace, Clock::time_point now);
  /// A socket had to leave some bytes for its next turn.
  void note_socket_backlog() { socket_backlog_ = true; }
  /// When to look again, if the room should not tick now. Its turn began at `begun`.
  std::optional<Clock::time_point> wait_until(Clock::time_point begun, Clock::time_point now);

  /// The feed is not ready. Returns when to ask it again.
  Clock::time_point hold(Clock::time_point now);
  /// Returns the time that was given up.
  Clock::duration begin_tick(Clock::time_point now);
  void end_tick(Clock::time_point begin, Clock::time_point end) {
    sockets_until_ = end + (end - begin);
  }

 private:
  Pacer pacer_;
  bool paced_ = false;
  bool socket_backlog_ = false;
  Clock::time_point sockets_until_;
  std::optional<Clock::time_point> held_since_;
};

}  // namespace tickwire::detail
