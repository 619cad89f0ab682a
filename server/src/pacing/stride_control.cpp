#include "server/pacing/stride_control.hpp"

#include <cmath>
#include <utility>

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

// The time over which the sizes of deltas are averaged.
constexpr Seconds size_window = 4s;
// Sizes at other strides, and a link's habit of exaggerating, are believed for this long.
constexpr Seconds long_memory = 30s;
// A link that lets bursts pass shows its recovery only under load. This is how often it gets some.
constexpr Seconds jam_memory = 3s;
// A queue is to be gone within about this long.
constexpr Seconds drain_time = 4s;
constexpr Seconds settling_time = 500ms;
constexpr Seconds trial_time = 3s;

// The share of a link's rate that a stride may fill: at most, and while a long queue drains.
constexpr double fullest_share = 0.95;
constexpr double draining_share = 0.25;
// By how much a delta usually grows when the stride doubles. It stands in for what is not known.
constexpr double usual_growth = 1.45;
// Beyond this, a peak rate tells nothing of the link.
constexpr double largest_exaggeration = 4;

}  // namespace

void StrideControl::note_delta(std::uint32_t stride, std::uint64_t bytes, const Situation& at) {
  used_ = stride;
  DeltaSize& size = sizes_.at(level_of(stride));
  size.weight = size.weight * std::exp(-(at.now - size.at) / size_window) + 1;
  size.bytes += (static_cast<double>(bytes) - size.bytes) / size.weight;
  size.at = at.now;
}

// A delta that covers more ticks is seldom smaller, so the present size bounds all the others.
double StrideControl::cost_of(std::uint32_t stride, const Situation& at) const {
  const double present = sizes_.at(level_of(used_)).bytes;
  const DeltaSize& tried = sizes_.at(level_of(stride));
  const bool known = tried.weight > 0 && at.now - tried.at < long_memory;
  double bytes = present;
  if (stride > used_) {
    const auto doublings = static_cast<double>(level_of(stride) - level_of(used_));
    bytes = known ? std::max(present, tried.bytes) : present * std::pow(usual_growth, doublings);
  } else if (known) {
    bytes = std::min(present, tried.bytes);
  } else if (2 * stride == used_) {
    bytes = present / usual_growth;
  }
  return bytes / (stride * at.tick_time.count());
}

void StrideControl::thin_if_needed(const Situation& at) {
  // The first few deltas of a stride say little of its mean, so it gets the benefit of the doubt.
  const bool on_trial = used_ > 1 && at.now - changed_at_ < trial_time;
  if (at.load.wait <= at.limit / 4 || at.load.backlog <= at.limit / (on_trial ? 1 : 2)) return;
  jammed_rate_ = at.load.rate;
  jammed_at_ = at.now;
  const double share = std::max(1 - (at.load.backlog - at.limit / 2) / drain_time, draining_share);
  const std::uint32_t before = wanted_;
  while (wanted_ < longest_stride && cost_of(wanted_, at) > share * at.load.rate) wanted_ *= 2;
  if (wanted_ == before) return;
  const double trusted = std::exchange(trusted_rate_, 0);
  if (trusted > 0 && at.now - changed_at_ < jam_memory) {
    exaggeration_ = std::clamp(trusted / at.load.rate, 1.0, largest_exaggeration);
    exaggerated_at_ = at.now;
  }
  changed_at_ = at.now;
}

void StrideControl::relax_if_possible(const Situation& at) {
  if (wanted_ == 1 || at.now - changed_at_ < settling_time) return;
  if (std::max(at.load.wait, at.load.backlog) > at.limit / 4) return;
  double rate = at.load.peak_rate;
  if (at.now - exaggerated_at_ < long_memory) rate /= exaggeration_;
  if (at.now - jammed_at_ < jam_memory) rate = std::min(rate, jammed_rate_);
  for (std::uint32_t stride = 1; stride < wanted_; stride *= 2) {
    if (cost_of(stride, at) > fullest_share * rate) continue;
    wanted_ = stride;
    trusted_rate_ = rate > jammed_rate_ ? at.load.peak_rate : 0;
    changed_at_ = at.now;
  }
}

bool StrideControl::is_too_thin(const Situation& at) const {
  return cost_of(longest_stride, at) > at.load.peak_rate;
}

}  // namespace tickwire::detail
