#include "host/pacer.hpp"

namespace tickwire::detail {

void Pacer::set_rate(std::optional<double> rate, Clock::time_point now) {
  if (rate == rate_) return;
  rate_ = rate;
  origin_ = now;
  ticks_ = 1;
}

Pacer::Clock::time_point Pacer::due() const {
  if (!rate_) return origin_;
  const std::chrono::duration<double> elapsed{static_cast<double>(ticks_) / *rate_};
  return origin_ + std::chrono::round<Clock::duration>(elapsed);
}

void Pacer::restart(Clock::time_point now) {
  origin_ = now;
  ticks_ = 0;
}

Pacer::Clock::duration Pacer::begin_tick(Clock::time_point now) {
  const Clock::duration late = now - due();
  const bool gives_up = rate_ && late > catch_up_limit;
  if (gives_up) restart(now);
  ++ticks_;
  return gives_up ? late : Clock::duration::zero();
}

}  // namespace tickwire::detail
