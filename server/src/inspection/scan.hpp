#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "recording/playback/playback.hpp"
#include "tickwire/v1/inspection.pb.h"

namespace tickwire::detail {

/// Cuts a recording's ticks into equal stretches, each of at least one tick.
class Stretches {
 public:
  Stretches(Attendance::Span ticks, std::size_t most)
      : first_(ticks.first),
        ticks_(static_cast<double>(std::max(ticks.last, ticks.first) - ticks.first) + 1),
        count_(static_cast<std::size_t>(std::min(ticks_, static_cast<double>(most)))) {}

  std::size_t count() const { return count_; }
  /// A tick outside them all counts for the nearest.
  std::size_t of(std::uint64_t tick) const {
    const auto count = static_cast<double>(count_);
    const auto passed = static_cast<double>(std::max(tick, first_) - first_);
    return static_cast<std::size_t>(std::min(passed * count / ticks_, count - 1));
  }

 private:
  std::uint64_t first_;
  double ticks_;
  std::size_t count_;
};

/// Gathers the answer to one inquiry from each tick of a recording.
class Scan {
 public:
  virtual ~Scan() = default;

  /// Throws if the tick holds a value that is malformed.
  virtual void take_tick(const Playback& playback) = 0;
  virtual void finish(v1::Finding& finding) = 0;
};

}  // namespace tickwire::detail
