#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tickwire/memory_limit.hpp"

namespace tickwire {

/// What a room allows its clients.
struct RoomLimits {
  /// A client with more than this many bytes waiting gets no deltas, and then a snapshot.
  std::size_t queued_bytes = std::size_t{2} << 20U;
  /// A player's commands beyond this many in a second of game time wait for later ticks, unless the
  /// room is `fast` or in `lockstep`.
  std::size_t command_rate = 1000;
  /// A command or join data whose structs lie deeper is rejected. At most 100.
  std::size_t command_nesting = 100;
  /// With this many players in their grace period, each new player makes the newest of them leave.
  std::size_t absent_players = 1024;
  /// A client whose link is too thin gets fewer ticks, so that the link's queue keeps it no further
  /// behind than about this. From 0.05 to 3,600 seconds, or zero to send every tick. A room that is
  /// `fast` or in `lockstep` always does.
  std::chrono::duration<double> lag{0};
};

/// How a room starts, ticks and ends. An empty file name means none. Among many rooms, `{room}` in
/// a file name stands for the room's name, with all but letters, digits, `-` and `_` escaped.
struct RoomOptions {
  std::string name = "default";
  /// Ticks a second, from 0.001 to 100,000.
  double tick_rate = 60;
  /// With none, each fresh room draws one from the operating system, which a game needs if players
  /// must not foresee its draws. Recordings and saves keep it.
  std::optional<std::uint64_t> seed = 1;
  /// Values for the settings that the game declares.
  std::map<std::string, std::string> settings;
  /// The room finishes after this tick.
  std::optional<std::uint64_t> last_tick;

  /// Tick as fast as the recorder and the clients can take it, and skip nobody.
  bool fast = false;
  /// Hold each tick until every client has answered the last.
  bool lockstep = false;
  /// Hold at the starting tick until this many clients are in.
  std::size_t wait_for = 0;
  /// Among many rooms: do not close this one for being idle.
  bool keep_open = false;

  /// A state in JSON, to start from instead of the game's own.
  std::string scene;
  /// An existing recording is refused unless `overwrite` is set. A room with a `save` takes the
  /// next numbered name instead.
  std::string record;
  bool overwrite = false;
  /// Written at intervals of game time and on exit. If it exists, the room resumes from it.
  /// One that another running room has is refused.
  std::string save;
  std::chrono::duration<double> save_interval{30};
  /// A scene or a save that needs more memory than this is refused.
  std::size_t load_memory_limit = default_memory_limit;
  /// A NATS URL, to which all that a spectator receives is published for relays. Empty for none.
  std::string publish;
  /// A group of entities that changes carries a checksum once in this many ticks.
  std::uint32_t checksum_interval = 64;
  RoomLimits limits;
  /// The format of what is published: 1, which every relay reads, or 2, which takes fewer bytes and
  /// needs relays later than 1.0.
  std::uint32_t publish_format = 1;
  /// How many threads may share a tick's parallel systems, its encoding and its sending, up to
  /// 1,024. 0 means one for each core that the process may use. The history does not depend on it.
  std::size_t threads = 0;
  /// The bytes that NATS keeps of all rooms together, from 1 MiB. With 0, a stream that exists is
  /// left as it is, and a new one keeps 1 GiB, or less if NATS has less.
  std::size_t publish_limit = 0;
};

}  // namespace tickwire
