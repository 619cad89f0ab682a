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

  Version version() const { return version_; }
  /// Call it before the stamps of each tick.
  void advance() { ++version_; }
  void stamp(Slot slot) {
    if (slot >= stamps_.size()) stamps_.resize(std::size_t{slot} + 1);
    stamps_[slot] = newest_ = version_;
  }

  /// Appends, in order, the slots that have been stamped since it had the version `seen`.
  void list_since(Version seen, std::vector<Slot>& slots) const {
    const auto is_later = [seen, passed = version_ - seen](Version at) {
      return at - seen - 1 < passed;
    };
    if (!is_later(newest_)) return;
    for (Slot slot = 0; slot < stamps_.size(); ++slot) {
      if (is_later(stamps_[slot])) slots.push_back(slot);
    }
  }

 private:
  Version version_ = 0;
  Version newest_ = 0;
  std::vector<Version> stamps_;
};

}  // namespace tickwire::detail
