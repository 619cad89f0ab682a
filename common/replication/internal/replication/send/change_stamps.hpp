#pragma once

#include <cstdint>
#include <vector>

#include "replication/state/table.hpp"

namespace tickwire::detail {

/// When each slot of a channel last changed in some way. A copy of the channel can then catch up
/// after any number of ticks, and costs nothing meanwhile.
class ChangeStamps {
 public:
  /// It wraps. A stamp that is 2^32 ticks old then passes for new, which only costs a comparison.
  using Version = std::uint32_t;

  void stamp(Slot slot, Version now) {
    if (slot >= stamps_.size()) stamps_.resize(std::size_t{slot} + 1);
    stamps_[slot] = newest_ = now;
  }

  /// Calls `visit(slot)`, in order, for those that have been stamped after the version `seen`.
  template <class Visit>
  void each_since(Version seen, Version now, const Visit& visit) const {
    const auto is_later = [&](Version at) { return at - seen - 1 < now - seen; };
    if (!is_later(newest_)) return;
    for (Slot slot = 0; slot < stamps_.size(); ++slot) {
      if (is_later(stamps_[slot])) visit(slot);
    }
  }

 private:
  Version newest_ = 0;
  std::vector<Version> stamps_;
};

}  // namespace tickwire::detail
