#include "client/session/server_clock.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire::detail {
namespace {

constexpr double smoothing = 1.0 / 16;
// An arrival that strays by more seconds than this means that the server paused or raced.
constexpr double largest_stray = 0.5;
// How much faster or slower than real time the render time may run to reach its place.
constexpr double slew = 0.1;

double seconds_in(std::chrono::duration<double> time) { return time.count(); }

}  // namespace

void ServerClock::pong_arrived(std::chrono::microseconds round_trip) {
  last_round_trip_ = round_trip;
  least_round_trip_ = round_trip_ ? std::min(least_round_trip_, round_trip) : round_trip;
  round_trip_ = round_trip_ ? (*round_trip_ * 3 + round_trip) / 4 : round_trip;
}

std::chrono::duration<double> ServerClock::lag() const {
  const std::chrono::duration<double> unsent(rate_ > 0 ? stride_delay_ / 2 / rate_ : 0);
  return last_round_trip_ - least_round_trip_ / 2 + unsent;
}

void ServerClock::tick_arrived(std::uint64_t tick, std::uint32_t stride, TimePoint at, bool jump) {
  const double shown = render_time(at);
  const double stray = tick_ && !jump ? static_cast<double>(tick - *tick_) + earliness_ -
                                            seconds_in(at - arrived_at_) * rate_
                                      : 0;
  const bool steady = std::abs(stray) <= std::max(1.0, largest_stray * rate_);
  earliness_ = steady ? stray * (1 - smoothing) : 0;
  if (steady) jitter_ += (std::abs(stray) - jitter_) * smoothing;
  tick_ = tick;
  stride_delay_ = stride - 1;
  arrived_at_ = at;
  rendered_at_arrival_ = std::max(jump ? ideal_render_time(at) : shown, oldest_render_time());
}

// The tick that would be arriving now, if ticks came without pause and with the usual delay.
double ServerClock::arriving_now(TimePoint now) const {
  if (!tick_) return 0;
  return static_cast<double>(*tick_) - earliness_ + seconds_in(now - arrived_at_) * rate_;
}

double ServerClock::server_time(TimePoint now) const {
  return arriving_now(now) + seconds_in(round_trip()) / 2 * rate_;
}

// Within what an Interpolation remembers, however the server races or the network stalls.
double ServerClock::oldest_render_time() const {
  return static_cast<double>(tick_.value_or(0)) - std::clamp(largest_stray * rate_, 3.0, 60.0) -
         stride_delay_ - far_delay_;
}

double ServerClock::ideal_render_time(TimePoint now) const {
  return arriving_now(now) - 1.5 - 3 * jitter_ - stride_delay_ - far_delay_;
}

double ServerClock::render_time(TimePoint now) const {
  const double passed = std::max(0.0, seconds_in(now - arrived_at_) * rate_);
  const double time = std::clamp(ideal_render_time(now), rendered_at_arrival_ + passed * (1 - slew),
                                 rendered_at_arrival_ + passed * (1 + slew));
  return std::clamp(time, 0.0, static_cast<double>(tick_.value_or(0)));
}

}  // namespace tickwire::detail
