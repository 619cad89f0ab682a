#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/hosted_room.hpp"

namespace tickwire::detail {

/// The rooms of a server by name, from before they start until their files are finished.
/// Thread-safe.
class RoomDirectory {
 public:
  using Shared = std::shared_ptr<HostedRoom>;

  RoomDirectory(const RoomContext& context, Logger log) : context_(context), log_(std::move(log)) {}

  /// Returns the room of that name, and whether it is new, in which case the caller must start it.
  /// Throws ServerStopping, or Refused if there is no place for it.
  std::pair<Shared, bool> find_or_add(const RoomOptions& options);
  /// Null if there is none.
  Shared find(std::string_view name) const;
  /// The same for a name that a client gave. An empty one is the default, and a server of one room
  /// leaves the name to its feed.
  Shared find_asked(std::string_view name) const;
  std::vector<Shared> list() const;
  void remove(const HostedRoom& room);

  /// Stops every room, and adds no more.
  void stop();
  bool stopping() const;
  bool empty() const;

 private:
  struct Entry {
    Shared room;
    std::string save;
  };

  const RoomContext& context_;
  Logger log_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> rooms_;
  bool stopping_ = false;
};

}  // namespace tickwire::detail
