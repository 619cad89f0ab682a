#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "c/columns/row_layout.hpp"
#include "c/mirror/shown_tick.hpp"

namespace tickwire::detail {

/// Where a column finds the lanes of its component, for the entities that own it.
class LaneSource {
 public:
  using Visit = std::function<void(std::span<const EntityId> ids, const LaneRows& rows)>;

  virtual ~LaneSource() = default;

  virtual void follow(const ShownTick& tick) = 0;
  virtual std::size_t size() const = 0;
  virtual bool contains(EntityId id) const = 0;
  /// Goes over them all, some at a time.
  virtual void each_block(const Visit& visit) = 0;
  /// The row of an entity that it contains. It lasts until the next call.
  virtual LaneRows row(EntityId id) = 0;
};

}  // namespace tickwire::detail
