// A game's histories, to and from the messages that a save holds.
#pragma once

#include <string>

#include "game/game.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {

void save_histories(const Game& game, v1::SavedRoom& saved);
/// A History that the save lacks starts empty. Throws if one is corrupted. `source` names the file.
void restore_histories(const v1::SavedRoom& saved, const std::string& source, MemoryLimit limit,
                       Game& game);

}  // namespace tickwire::detail
