#include "client/session/server_clock.hpp"

#include <algorithm>
#include <cmath>

#include "replication/state/view_time.hpp"

namespace tickwire::detail {
namespace {

constexpr double smoothing = 1.0 / 16;
// An arrival that strays by more seconds than this means that the server paused or raced.
constexpr double largest_stray = 0.5;
// How much faster or slower than the ticks the render time may run to reach its place.
constexpr double slew = 0.1;
// For so many seconds without a tick, the server is taken to go on.
constexpr double longest_guess = 1;

double seconds_in(std::chrono::duration<double> time) { return time.count(); }

}  // namespace

void ServerClock::pong_arrived(std::chrono::microseconds round_trip) {
  last_round_trip_ = round_trip;
  least_round_trip_ = round_trip_ ? std::min(least_round_trip_, round_trip) : round_trip;
  round_trip_ = round_trip_ ? (*round_trip_ * 3 + round_trip) / 4 : round_trip;
}

std::chrono::duration<double> ServerClock::lag() const {
  const std::chrono::duration<double> unsent(rate() > 0 ? stride_delay_ / 2 / rate() : 0);
  return last_round_trip_ - least_round_trip_ / 2 + unsent;
}

void ServerClock::start_over() {
  tick_.reset();
  told_server_time_ = told_picture_time_ = 0;
}

void ServerClock::tick_arrived(std::uint64_t tick, std::uint32_t stride, TimePoint at, bool jump) {
  jump = jump || !tick_;
  const double shown = jump ? 0 : picture_time(at);
  const double stray = jump ? 0 : static_cast<double>(tick) - arriving_now(at);
  earliness_ = 0;
  if (std::abs(stray) <= std::max(1.0, largest_stray * rate())) {
    // The ticks that come in a burst after a stall say little about those that will follow.
    const double believed = std::clamp(stray, -2 - 3 * jitter_, 2 + 3 * jitter_);
    earliness_ = stray - believed * smoothing;
    jitter_ += (std::abs(believed) - jitter_) * smoothing;
  }
  if (jump) rates_.forget();
  rates_.note(tick, at);
  tick_ = tick;
  stride_delay_ = stride - 1;
  arrived_at_ = at;
  pictured_at_arrival_ =
      std::max(jump ? arriving_now(at) - delay_in_ticks() : shown, oldest_render_time());
}

// The tick that would be arriving now, if ticks came without pause and with the usual delay.
double ServerClock::arriving_now(TimePoint now) const {
  return tick_ ? last_tick() - earliness_ + seconds_in(now - arrived_at_) * rate() : 0;
}

double ServerClock::server_time(TimePoint now) const {
  const double way = seconds_in(round_trip()) / 2 * rate();
  const double furthest = last_tick() + 1 + stride_delay_ + longest_guess * rate();
  const double time = running_ ? std::min(arriving_now(now), furthest) + way : last_tick();
  return told_server_time_ = std::max(told_server_time_, time);
}

// Within what an Interpolation remembers, however the server races or the network stalls.
double ServerClock::oldest_render_time() const {
  return last_tick() - std::clamp(largest_stray * rate(), 3.0, 60.0) - stride_delay_ - far_delay_;
}

double ServerClock::delay_in_ticks() const {
  return 1.5 + 3 * jitter_ + stride_delay_ + far_delay_;
}

std::chrono::duration<double> ServerClock::render_delay() const {
  return std::chrono::duration<double>(tick_ ? delay_in_ticks() / rate() : 0);
}

double ServerClock::picture_time(TimePoint now) const {
  if (!tick_) return 0;
  const double passed = std::max(0.0, seconds_in(now - arrived_at_) * rate());
  // A picture that has outrun even the tick that has just come waits for the ticks.
  const double slowest = pictured_at_arrival_ > last_tick() ? 0 : 1 - slew;
  const double time =
      std::clamp(arriving_now(now) - delay_in_ticks(), pictured_at_arrival_ + passed * slowest,
                 pictured_at_arrival_ + passed * (1 + slew));
  const double furthest = last_tick() + (running_ ? longest_extrapolation(rates_.stated()) : 0);
  return told_picture_time_ = std::min(std::max(time, told_picture_time_), furthest);
}

double ServerClock::render_time(TimePoint now) const {
  return std::min(picture_time(now), last_tick());
}

}  // namespace tickwire::detail
