// A game's state and inputs, to and from the messages that saves and recordings hold.
#pragma once

#include <span>
#include <string>

#include "game/game.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {

/// It leaves out what only a player's seat knows.
v1::SavedRoom to_record(const GameState& state);
/// Throws if it is corrupted. `source` names the file.
GameState state_from_record(const v1::SavedRoom& saved, const std::string& source);

v1::Inputs to_record(std::uint64_t tick, std::span<const GameInput> inputs, const StepResult& step);
GameInput input_from_record(const v1::Input& record);
LinkFigures link_from_record(const v1::Inputs::Link& record);

}  // namespace tickwire::detail
