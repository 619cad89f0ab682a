#include "client/session/input_clock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr double steepest_steering = 0.1;
// The ticks over which it closes most of a gap, and over which it averages what the room says.
constexpr double steering_ticks = 16;
constexpr double averaged_ticks = 32;

// A room does not wait longer than a quarter of a second for an input, so later ones are not sent.
double most_owed(double rate) { return std::max(4.0, rate / 4); }

}  // namespace

TimePoint InputClock::due_at(double rate) const {
  if (!advanced_at_) return {};
  const std::chrono::duration<double> wait(
      std::min((static_cast<double>(sent_) - time_) / rate, 1.0));
  return *advanced_at_ + std::chrono::ceil<std::chrono::milliseconds>(wait);
}

void InputClock::advance(TimePoint now, double rate) {
  const std::chrono::duration<double> passed = now - std::exchange(advanced_at_, now).value_or(now);
  const double ticks = std::max(passed.count(), 0.0) * rate;
  const double wanted = needed_shift_ + std::min(3 * jitter_, most_owed(rate) / 2);
  const double steered = std::clamp((wanted - shift_) * std::min(ticks / steering_ticks, 1.0),
                                    -steepest_steering * ticks, steepest_steering * ticks);
  shift_ += steered;
  time_ += ticks + steered;
  if (time_ > static_cast<double>(sent_) + most_owed(rate))
    time_ = static_cast<double>(sent_) + 0.5;
}

void InputClock::make_one_due() {
  time_ = static_cast<double>(sent_) + 0.5;
  advanced_at_.reset();
}

void InputClock::note_sent(std::uint64_t command) {
  ++sent_;
  on_the_way_.push_back({command, shift_});
}

// Against the shift of then, not of now, so that a long round trip does not make it overshoot.
void InputClock::note_tick(std::uint64_t acked, const InputLevel& level, std::uint32_t stride) {
  for (; !on_the_way_.empty() && on_the_way_.front().command <= acked; on_the_way_.pop_front()) {
    answered_shift_ = on_the_way_.front().shift;
  }
  if (!answered_shift_) return;
  const double spare = static_cast<double>(level.waiting) - static_cast<double>(level.owed);
  const double limit = 2 + 3 * std::min(jitter_, 2.0);
  const double stray = std::clamp(*answered_shift_ - spare - needed_shift_, -limit, limit);
  const double weight = std::min(stride / averaged_ticks, 0.25);
  needed_shift_ += stray * weight;
  jitter_ += (std::abs(stray) - jitter_) * weight;
}

}  // namespace tickwire::detail
