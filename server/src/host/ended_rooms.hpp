#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "live/room_ending.hpp"

namespace tickwire::detail {

/// Remembers how a server's rooms ended, for as long as their players may come back. Thread-safe.
class EndedRooms {
 public:
  void add(const std::string& name, std::shared_ptr<const RoomEnding> ending, TimePoint now);

  /// For a session that has stopped at its hello. If it is of a client that a room of this name had
  /// when it ended, closes it with what it has missed. Returns whether it did.
  bool tell_own_client(const std::string& name, Session& session, TimePoint now) const;
  /// The same for any client, on a server of one room.
  bool tell_anyone(Session& session) const;
  /// How much longer a player may come who has not heard of its room's end. Five minutes after the
  /// end nobody is awaited, however long the grace period is.
  RoomEnding::Seconds awaited_time(TimePoint now) const;

 private:
  struct Entry {
    std::string name;
    std::shared_ptr<const RoomEnding> ending;
    TimePoint ended_at;
  };

  mutable std::mutex mutex_;
  // Oldest first.
  std::deque<Entry> entries_;
};

}  // namespace tickwire::detail
