#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "replication/state/wire_state.hpp"
#include "server/live/live_room.hpp"

namespace tickwire::detail {

/// How the state that a client has received differs from the room's registry, as far as that
/// client may see it: a line each, and `limit` at most. Without a `player` it is a spectator.
std::vector<std::string> differences_from_room(LiveRoom& room, std::optional<PlayerId> player,
                                               const WireState& received, std::size_t limit);

/// How a client's registry differs from the state that it has received, as its `types` read that.
std::vector<std::string> differences_from_received(const Registry& registry,
                                                   const LocalSchema& types,
                                                   const WireState& received, std::size_t limit);

}  // namespace tickwire::detail
