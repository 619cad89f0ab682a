#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "live/game_records.hpp"

namespace tickwire::detail {

/// What a room starts from.
struct Origin {
  enum class Kind { fresh, scene, save };

  /// Only a save that is known to be absent lets a room start afresh.
  static bool has_save(const RoomOptions& options);
  /// Reads the save if there is one, or else the scene.
  static Origin of(const RoomOptions& options);

  Kind kind = Kind::fresh;
  /// The scene's text or the save's bytes.
  std::string contents;
  /// The file, for messages.
  std::string source;
};

/// What the save of a room holds besides its registry. Throws if there is no such save.
v1::SavedRoom read_saved_room(const RoomOptions& options);

struct StartedGame {
  std::unique_ptr<Game> game;
  /// The room as its save had it, and what of that this version of the game has no place for.
  std::optional<v1::SavedRoom> saved;
  std::vector<std::string> dropped;
};

/// Sets the game up, and starts or restores it. Throws if any of that fails.
StartedGame start_game(const Simulation& simulation, const RoomOptions& options,
                       const Origin& origin);

}  // namespace tickwire::detail
