#pragma once

#include <string>

#include "recording/playback/recorded_players.hpp"

namespace tickwire::detail {

/// One input as a JSON object, in the form that docs/guides/recordings.md gives. `players` supplies
/// names.
std::string input_json(const v1::Input& input, const RecordingFile& file,
                       const RecordedPlayers& players);

/// The same for a person: `player 2 "ann" sent command 7, {"Move": {"x": 1}}; rejected: too far`.
std::string input_text(const v1::Input& input, const RecordingFile& file,
                       const RecordedPlayers& players);

}  // namespace tickwire::detail
