#pragma once

#include <chrono>
#include <cmath>
#include <optional>
#include <utility>

#include "client/transport/client_transport.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

/// How fast the picture makes up for a correction.
class Smoothing {
 public:
  /// With this much of a jump left, the rest is not worth drawing.
  static constexpr double unnoticed_part = 1e-3;

  explicit Smoothing(double seconds) : seconds_(seconds) {
    if (!(seconds >= 0 && seconds <= 10)) throw Error("the smoothing must be from 0 to 10 seconds");
  }

  /// The part of a correction that is still left, of what was left at the last call.
  double kept_at(TimePoint now) {
    const std::chrono::duration<double> passed = now - std::exchange(asked_at_, now).value_or(now);
    return seconds_ > 0 ? std::exp(-passed.count() / seconds_) : 0;
  }

 private:
  double seconds_;
  std::optional<TimePoint> asked_at_;
};

}  // namespace tickwire::detail
