#pragma once

#include "tickwire/error.hpp"

namespace tickwire::detail {

inline constexpr double slowest_playback = 0.001;
inline constexpr double fastest_playback = 1e6;

/// Returns `speed`, or throws if it is out of range or NaN.
inline double checked_speed(double speed) {
  if (speed >= slowest_playback && speed <= fastest_playback) return speed;
  throw Error("the speed of a playback must be from 0.001 to 1000000");
}

/// Takes one tick from `due`, if it has one. Sixty sixtieths of a second must make sixty
/// ticks, whichever way they were rounded.
inline bool take_due_tick(double& due) {
  if (due < 1 - 1e-6) return false;
  due -= 1;
  return true;
}

}  // namespace tickwire::detail
