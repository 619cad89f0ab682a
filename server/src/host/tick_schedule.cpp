#include "host/tick_schedule.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds shortest_held_wait{2};
constexpr std::chrono::milliseconds longest_held_wait{250};
// A feed without a pace runs ticks for this long, before the sockets and other rooms get a turn.
constexpr std::chrono::milliseconds longest_unpaced_turn{1};

}  // namespace

void TickSchedule::set_pace(std::optional<double> pace, Clock::time_point now) {
  paced_ = pace.has_value();
  pacer_.set_rate(pace, now);
}

// Sockets get as much time as a tick does, so neither a flood nor an overload starves the other. A
// timer that is already due still lets those that are ready go first.
std::optional<TickSchedule::Clock::time_point> TickSchedule::wait_until(Clock::time_point begun,
                                                                        Clock::time_point now) {
  if (held_since_) return std::nullopt;
  const bool yields = (std::exchange(socket_backlog_, false) && now < sockets_until_) ||
                      (now != begun && (paced_ || now - begun > longest_unpaced_turn));
  return yields || now < pacer_.due() ? std::optional(pacer_.due()) : std::nullopt;
}

// Messages and drained sockets wake a room at once. A disk that has caught up gives no sign, so the
// feed is also asked again, ever more rarely.
TickSchedule::Clock::time_point TickSchedule::hold(Clock::time_point now) {
  if (!held_since_) held_since_ = now;
  const Clock::duration wait = shortest_held_wait + (now - *held_since_) / 4;
  return now + std::min<Clock::duration>(wait, longest_held_wait);
}

TickSchedule::Clock::duration TickSchedule::begin_tick(Clock::time_point now) {
  if (std::exchange(held_since_, std::nullopt)) pacer_.restart(now);
  return pacer_.begin_tick(now);
}

}  // namespace tickwire::detail
