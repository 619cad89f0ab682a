// Who was in a recorded room, worked out from its views and inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "recording/file/recording_file.hpp"
#include "replication/state/group.hpp"

namespace tickwire::detail {

struct RecordedPlayer {
  std::string name;
  EntityId me;
  std::uint64_t acked = 0;
  std::set<GroupId> groups;
  /// It has no connection.
  bool away = false;
  /// It left in this tick, and is forgotten in the next.
  bool left = false;

  /// Whether it was sent this tick.
  bool receives() const { return !away && !left; }
};

/// The players of one tick, by number.
using RecordedPlayers = std::map<std::uint32_t, RecordedPlayer>;

/// Brings `players` from the tick before to `tick`.
void advance_players(RecordedPlayers& players, const RecordedTick& tick, MemoryLimit limit);

/// One player's part in a whole recording.
struct Attendance {
  struct Span {
    std::uint64_t first;
    std::uint64_t last;
  };

  std::string name;
  /// The ticks that it was sent, in the order of the file.
  std::vector<Span> spans;

  /// The last of those at or before `tick`, or else the first. There must be one.
  std::uint64_t nearest(std::uint64_t tick) const;
};

/// Everyone who was let in, by number.
using Roster = std::map<std::uint32_t, Attendance>;

void add_to_roster(Roster& roster, const RecordedPlayers& players, std::uint64_t tick,
                   std::uint64_t stride, MemoryLimit limit);
/// Reads a file's roster a tick at a time, but none of its state.
class RosterReader {
 public:
  RosterReader(const std::filesystem::path& path, MemoryLimit limit) : file_(path, limit) {}

  /// Returns false at the end of the file.
  bool step();
  Roster take() { return std::move(roster_); }

 private:
  RecordingFile file_;
  RecordedPlayers players_;
  Roster roster_;
  std::uint64_t tick_ = 0;
};

/// The same in one go.
Roster read_roster(const std::filesystem::path& path, MemoryLimit limit);
/// `player` is a name, or else a number; `#3` is always a number. Throws, listing the players, if
/// that is nobody or more than one.
std::uint32_t find_player(const Roster& roster, std::string_view player);

}  // namespace tickwire::detail
