#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "replication/send/held_groups.hpp"
#include "replication/thin/held_events.hpp"
#include "replication/thin/strides.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

/// One tick, as one receiver may see it. What it stands for does not change while it exists, and
/// its bytes are encoded once for all who share them.
class TickSource {
 public:
  virtual std::uint64_t tick() const = 0;
  /// The player's own entity. Nothing for a spectator.
  virtual std::optional<EntityId> me() const { return std::nullopt; }
  /// As for HeldGroups.
  virtual std::size_t snapshot_cost(Format format) const = 0;
  /// Each begins the tick in `out`, and adds its state and its events. The caller finishes it.
  virtual void write_snapshot(TickWriter& out) = 0;
  /// If the source has passed over ticks, a receiver that does not `take_strides` gets them too.
  virtual void write_delta(TickWriter& out, bool take_strides) = 0;

  // For a receiver that gets only some of the ticks.

  /// The real time from one tick number to the next.
  virtual std::chrono::duration<double> tick_time() const = 0;
  virtual const HeldGroups& groups() const = 0;
  virtual Strides& strides() = 0;
  virtual void hold_events(HeldEvents& events) const = 0;

 protected:
  ~TickSource() = default;
};

}  // namespace tickwire::detail
