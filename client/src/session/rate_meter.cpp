#include "client/session/rate_meter.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds stretch_time{250};
constexpr std::size_t most_stretches = 7;
// A clock that is steered makes up for an error of this much.
constexpr double rate_tolerance = 0.05;

}  // namespace

void RateMeter::note(std::uint64_t tick, TimePoint at) {
  const Point point{static_cast<double>(tick), at};
  if (points_.empty() || at - stretch_began_ >= stretch_time) {
    measure();
    if (points_.size() == most_stretches) points_.pop_front();
    points_.push_back(point);
    stretch_began_ = at;
  } else if (const std::chrono::duration<double> later = at - points_.back().at;
             point.tick - points_.back().tick >= later.count() * rate_) {
    points_.back() = point;
  }
}

// The median of the slopes between points that have a whole stretch between them.
void RateMeter::measure() {
  if (points_.size() < most_stretches) return;
  std::vector<double> slopes;
  for (std::size_t i = 2; i < points_.size(); ++i) {
    const std::chrono::duration<double> time = points_[i].at - points_[i - 2].at;
    slopes.push_back((points_[i].tick - points_[i - 2].tick) / time.count());
  }
  std::ranges::sort(slopes);
  const double median = slopes[slopes.size() / 2];
  rate_ = median > 0 && std::abs(median - stated_) > rate_tolerance * stated_ ? median : stated_;
}

}  // namespace tickwire::detail
