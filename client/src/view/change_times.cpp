#include "tickwire/detail/change_times.hpp"

#include <algorithm>
#include <utility>

#include "replication/state/sampling.hpp"

namespace tickwire::detail {

ChangeTimes::Newest& ChangeTimes::newest_of(EntityId id) {
  if (id.index() >= newest_.size()) newest_.resize(std::size_t{id.index()} + 1);
  return newest_[id.index()];
}

// A change takes from one sample to the next, however long the value had stood still before it.
ChangeTimes::Ticks ChangeTimes::note_change(const TickTiming& timing, EntityId id, bool is_far,
                                            std::uint64_t period) {
  const auto sampled_at = [&](std::uint64_t tick, bool from_afar) {
    if (from_afar) tick = last_sample(tick, timing.far_period);
    return period > 1 ? last_sample(tick, period) : tick;
  };
  Newest& newest = newest_of(id);
  const std::uint64_t tick = timing.tick;
  const std::uint64_t before = tick - std::min<std::uint64_t>(timing.stride, tick);
  // With no sample in this delta, the value came with a move, and is as new as that.
  const std::uint64_t end = sampled_at(tick, is_far) > before ? sampled_at(tick, is_far) : tick;
  const std::uint64_t start = sampled_at(before, is_far || newest.is_far);
  const std::uint64_t since = std::exchange(newest, {end, is_far}).since;
  return {since < end ? std::max(start, since) : start, end};
}

}  // namespace tickwire::detail
