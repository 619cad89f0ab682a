#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "replication/state/sampling.hpp"
#include "server/pacing/link_load.hpp"

namespace tickwire::detail {

/// Chooses the shortest stride that one client's link carries.
///
/// It goes by a model and not by trial: the bytes of a delta at each stride that it has used,
/// against the link's rate. Each thinned delta is a burst, whose time on the link shows that rate.
/// So it sees a link recover without loading it, and does not try again what has just failed.
class StrideControl {
 public:
  struct Situation {
    TimePoint now;
    /// Between two ticks of the source.
    Seconds tick_time;
    /// How much lag the link's queue may add.
    Seconds limit;
    LinkLoad load;
  };

  std::uint32_t wanted() const { return wanted_; }

  /// The client has been sent a delta of so many bytes.
  void note_delta(std::uint32_t stride, std::uint64_t bytes, const Situation& at);
  /// Call it just before a delta is due, when the backlog is what that delta will have to wait for.
  void thin_if_needed(const Situation& at);
  /// At any tick.
  void relax_if_possible(const Situation& at);
  /// Whether the link, at its quickest, cannot carry even the longest stride.
  bool is_too_thin(const Situation& at) const;

 private:
  /// The mean of recent deltas.
  struct DeltaSize {
    double bytes = 0;
    double weight = 0;
    TimePoint at;
  };

  static std::size_t level_of(std::uint32_t stride) {
    return static_cast<std::size_t>(std::countr_zero(stride));
  }
  /// In bytes a second.
  double cost_of(std::uint32_t stride, const Situation& at) const;

  std::uint32_t wanted_ = 1;
  // That of the last delta.
  std::uint32_t used_ = 1;
  std::array<DeltaSize, std::bit_width(longest_stride)> sizes_{};
  TimePoint changed_at_;

  // What the link carried when it last had a queue.
  double jammed_rate_ = 0;
  TimePoint jammed_at_;
  // The peak rate on which it last chose a shorter stride, if it has not had to thin since.
  double trusted_rate_ = 0;
  // By how much the peak rate then turned out to be too high.
  double exaggeration_ = 1;
  TimePoint exaggerated_at_;
};

}  // namespace tickwire::detail
