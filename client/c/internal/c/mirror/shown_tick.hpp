#pragma once

#include <cstdint>
#include <optional>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"
#include "tickwire/detail/change_times.hpp"

namespace tickwire::detail {

/// A whole tick that a client or a playback has just applied.
struct ShownTick {
  const WireState& state;
  const ChangeLog& log;
  /// The state was thrown away before this tick, and the schema may be another.
  bool replaced;
  /// The first tick whose events were missed.
  std::optional<std::uint64_t> missed_from;
  TickTiming timing;
  double tick_rate;
};

/// Calls `visit(part)` for each tag, relation and link that shows on an entity of the state.
template <class Visit>
void for_each_edge(const WireState& state, EntityId id, const Visit& visit) {
  for (const Layer layer : {Layer::main, Layer::owner}) {
    const auto [group, slot] = state.locate(id, layer);
    const Group::Extras* extras = group != nullptr ? group->extras(slot) : nullptr;
    if (extras == nullptr) continue;
    for (const auto& [part, value] : extras->parts) {
      if (!part.target || state.shows(part.target)) visit(part);
    }
  }
}

}  // namespace tickwire::detail
