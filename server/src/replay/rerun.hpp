// A room that is fed from a recording instead of by sessions.
#pragma once

#include <string>
#include <vector>

#include "live/game_replication.hpp"
#include "recording/playback/playback.hpp"
#include "replication/state/state_difference.hpp"

namespace tickwire::detail {

class Rerun {
 public:
  /// Starts the game as the recording says that it started, or throws.
  Rerun(const Simulation& simulation, const RecordingFile& file, std::size_t threads);

  Game& game() { return *game_; }

  /// Runs one tick. Throws what the game throws.
  void step(const v1::Inputs& recorded);
  /// How the outcomes of those inputs differ from the recorded ones.
  std::vector<std::string> compare_outcomes(const v1::Inputs& recorded,
                                            const RecordedPlayers& players) const;
  /// How the state, the events and each player's view differ from those of `recorded`.
  std::vector<std::string> compare(const Playback& recorded);
  /// Writes the room as a save, with what the recording knows of its players.
  void save(const std::string& path, const RecordedPlayers& players);

 private:
  void translate(GameInput& input) const;
  void compare_events(const Playback& recorded, std::vector<std::string>& lines);
  void compare_players(const Playback& recorded, bool same, std::vector<std::string>& lines);

  const RecordingFile& file_;
  std::unique_ptr<Game> game_;
  GameReplication replication_;
  bool same_types_;
  bool same_posted_types_;
  StateComparer comparer_;
};

}  // namespace tickwire::detail
