#pragma once

#include <cstdint>
#include <vector>

#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

/// The tick that a mirror shows, and how its values were sampled.
struct TickTiming {
  std::uint64_t tick = 0;
  /// How many ticks the last delta covered.
  std::uint32_t stride = 1;
  /// The ticks between two samples of a far cell.
  std::uint64_t far_period = 1;
};

/// Says over which ticks each change of one component took place. That can be more than the tick
/// that brings it, with a stride, a rate or a far cell.
class ChangeTimes {
 public:
  /// The last tick at which the old value is known to have held, and the first for the new one.
  struct Ticks {
    std::uint64_t start;
    std::uint64_t end;
  };

  /// `period` is the ticks between two samples of the component.
  Ticks note_change(const TickTiming& timing, EntityId id, bool is_far, std::uint64_t period);
  /// The component has come or gone.
  void note_start(std::uint64_t tick, EntityId id, bool is_far) { newest_of(id) = {tick, is_far}; }

 private:
  /// Of an entity's present value.
  struct Newest {
    std::uint64_t since = 0;
    bool is_far = false;
  };

  Newest& newest_of(EntityId id);

  // By entity index.
  std::vector<Newest> newest_;
};

}  // namespace tickwire::detail
