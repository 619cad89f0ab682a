#pragma once

#include <functional>
#include <memory>

#include "host/ended_rooms.hpp"
#include "host/room_directory.hpp"

namespace tickwire::detail {

/// Makes the feed of a room, on any thread. The executor is for the feed's long jobs.
using RoomMaker = std::function<std::shared_ptr<Feed>(const RoomOptions&, const Logger&, Executor)>;

/// Opens rooms, and takes each client to the one that it asks for. Thread-safe.
class RoomRouter {
 public:
  /// All but `simulation` must outlast it. Throws if clients could not open rooms by the server's
  /// options. A server that only passes a stream on has no `simulation`.
  RoomRouter(const RoomContext& context, RoomDirectory& directory, const EndedRooms& ended,
             const RoomMaker& make_room, const Simulation* simulation);

  /// Starts a room on this thread, or throws.
  std::shared_ptr<Feed> open(const RoomOptions& options);
  /// For a connection that has stopped at its hello. Throws the reason not to take it.
  void route(const std::shared_ptr<SessionConnection>& connection);

 private:
  bool many() const { return options_.rooms.limit > 0; }
  HostedRoom::FeedMaker maker_of(RoomOptions room) const;
  void open_for(const std::shared_ptr<SessionConnection>& connection, const RoomOptions& room);
  void reopen_for(const std::shared_ptr<SessionConnection>& connection, const RoomOptions& room);

  const RoomContext& context_;
  const ServerOptions& options_;
  RoomDirectory& directory_;
  const EndedRooms& ended_;
  const RoomMaker& make_room_;
};

}  // namespace tickwire::detail
