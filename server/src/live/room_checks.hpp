// Mistakes in a room's options that can be found before the room starts.
#pragma once

#include "tickwire/room_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::detail {

/// Throws OptionError for a value that no room can take. It touches no file.
void check_room_options(const RoomOptions& options);

/// Throws if its scene does not load.
void check_room_scene(const Schema& schema, const RoomOptions& options);

/// Throws OptionError for a setting that the game does not take. If any is given, it runs the
/// game's set-up to learn which there are.
void check_room_settings(const Simulation& simulation, const RoomOptions& options);

}  // namespace tickwire::detail
