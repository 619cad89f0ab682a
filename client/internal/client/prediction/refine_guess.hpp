#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>

namespace tickwire::detail {

/// The best guess at a number that the room rounded to `actual`, with a precision of `step`.
/// Nothing if rounding cannot explain the difference, given that `commands` were applied.
///
/// The mirror says only that the room's number is within half a step of its own. So a prediction
/// keeps its unrounded digits while it is in that range, and is otherwise pulled to the range's
/// edge, which can only bring it nearer the truth. Errors of rounding then never add up.
inline std::optional<double> refine_guess(double guess, double actual, double step,
                                          std::size_t commands) {
  if (guess == actual || (std::isnan(guess) && std::isnan(actual))) return actual;
  // Both may be rounded, each command can pass one field's error on to another, and a float has a
  // rounding of its own.
  const double allowed = step * (1 + static_cast<double>(commands) / 2) +
                         std::min(step, std::abs(actual) * std::numeric_limits<float>::epsilon());
  if (!(std::abs(guess - actual) <= allowed)) return std::nullopt;
  return std::clamp(guess, actual - step / 2, actual + step / 2);
}

}  // namespace tickwire::detail
