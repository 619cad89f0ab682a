// Which ticks a reader gets, and which ticks the values in them are of.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tickwire::detail {

/// No delta covers more ticks than this.
inline constexpr std::uint32_t longest_stride = 64;

/// A value that is sampled more seldom than this is drawn and rewound no later for that.
inline constexpr std::uint64_t longest_drawn_period = 1024;

/// The ticks from one sample to the next, at `rate` samples a second. A rate of 0 is every tick.
inline std::uint64_t sampling_period(double rate, double tick_rate) {
  if (!(rate > 0 && tick_rate > 0)) return 1;
  return static_cast<std::uint64_t>(std::clamp(std::round(tick_rate / rate), 1.0, 1e12));
}

/// The tick of the last sample, as of `tick`.
constexpr std::uint64_t last_sample(std::uint64_t tick, std::uint64_t period) {
  return tick - tick % period;
}

}  // namespace tickwire::detail
