#pragma once

#include <exception>
#include <map>

#include "game/game.hpp"

namespace tickwire::detail {

/// Destroys every entity but the global one, those of the players, and the prefabs of these. Each
/// player then has a living entity and no dead viewpoint. It does all that even if hooks throw, and
/// returns their first exception.
[[nodiscard]] std::exception_ptr clear_world(Registry& registry,
                                             std::map<PlayerId, PlayerState>& players);

}  // namespace tickwire::detail
