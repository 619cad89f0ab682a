#pragma once

#include <cstdint>
#include <optional>

#include "replication/send/tick_writer.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

/// One tick, as one receiver may see it. What it stands for does not change while it exists, and
/// its bytes are encoded once for all who share them.
class TickSource {
 public:
  virtual std::uint64_t tick() const = 0;
  /// The player's own entity. Nothing for a spectator.
  virtual std::optional<EntityId> me() const { return std::nullopt; }
  /// Each begins the tick in `out`, and adds its state and its events. The caller finishes it.
  virtual void write_snapshot(TickWriter& out) = 0;
  virtual void write_delta(TickWriter& out) = 0;

 protected:
  ~TickSource() = default;
};

}  // namespace tickwire::detail
