#pragma once

#include <cstdint>
#include <vector>

#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

class TypedMirror;

/// Says over which ticks each change of one component took place. That can be more than the tick
/// that brings it, with a stride, a rate or a far cell. Call it while the mirror shows that tick.
class ChangeTimes {
 public:
  /// The last tick at which the old value is known to have held, and the first for the new one.
  struct Ticks {
    std::uint64_t start;
    std::uint64_t end;
  };

  /// `period` is the ticks between two samples of the component.
  Ticks note_change(const TypedMirror& mirror, EntityId id, std::uint64_t period);
  /// The component has come or gone.
  void note_start(const TypedMirror& mirror, EntityId id);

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
