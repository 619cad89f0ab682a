#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Where a mirror stands, as far as its columns care.
struct Standpoint {
  /// Throws unless it holds a whole tick.
  std::function<const WireState&()> state;
  std::uint64_t tick = 0;
  double tick_rate = 0;
  double render_time = 0;
  /// The player's own entity, and its last command that the tick shows.
  EntityId me;
  std::uint64_t acked = 0;
  /// The schema that commands are encoded with, from a client's first tick on.
  std::optional<WireSchema> commands;
  /// What to draw of the player's own entity: by component, the exact lanes that are predicted.
  std::map<TypeNumber, std::map<std::size_t, std::int64_t>> predicted;
};

}  // namespace tickwire::detail
