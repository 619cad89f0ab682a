#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace tickwire::detail {

using TimePoint = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

/// How busy the way to one client is. By default it is empty, and has no limit.
struct LinkLoad {
  /// For how long a tick has been held up on it, at least.
  Seconds wait{};
  /// About how long it will need for all that it holds.
  Seconds backlog{};
  /// The bytes a second that it has carried of late, while it had any to carry.
  double rate = std::numeric_limits<double>::infinity();
  /// The same for the tick that went quickest. An idle link may let a burst pass above its rate.
  double peak_rate = std::numeric_limits<double>::infinity();

  /// That of two links, one behind the other.
  LinkLoad with(const LinkLoad& other) const {
    return {std::max(wait, other.wait), std::max(backlog, other.backlog),
            std::min(rate, other.rate), std::min(peak_rate, other.peak_rate)};
  }
};

}  // namespace tickwire::detail
