#include "host/room_directory.hpp"

#include <spdlog/logger.h>

#include <filesystem>

#include "schema/json/json_text.hpp"

namespace tickwire::detail {

std::pair<RoomDirectory::Shared, bool> RoomDirectory::find_or_add(const RoomOptions& options) {
  const RoomPoolOptions& pool = context_.options.rooms;
  const std::string save =
      options.save.empty() ? "" : std::filesystem::absolute(options.save).lexically_normal();
  const std::scoped_lock lock{mutex_};
  if (const auto found = rooms_.find(options.name); found != rooms_.end()) {
    return {found->second.room, false};
  }
  if (stopping_) throw ServerStopping(!save.empty());
  if (rooms_.size() >= std::max<std::size_t>(pool.limit, 1)) {
    throw Refused(Refusal::rooms,
                  fmt::format("the server already has the {} rooms that it takes", rooms_.size()));
  }
  for (const auto& [name, entry] : rooms_) {
    if (save.empty() || entry.save != save) continue;
    throw Refused(Refusal::room, "the room " + quote(name) + " has the same file as its save");
  }
  const bool many = pool.limit > 0;
  auto room = std::make_shared<HostedRoom>(
      context_, options.name, many ? log_->clone(options.name) : log_,
      many && !options.keep_open ? std::optional(pool.idle_time) : std::nullopt);
  rooms_[options.name] = {room, save};
  return {room, true};
}

RoomDirectory::Shared RoomDirectory::find(std::string_view name) const {
  const std::scoped_lock lock{mutex_};
  const auto found = rooms_.find(name);
  return found == rooms_.end() ? nullptr : found->second.room;
}

RoomDirectory::Shared RoomDirectory::find_asked(std::string_view name) const {
  const ServerOptions& options = context_.options;
  return find(name.empty() || options.rooms.limit == 0 ? options.room.name : name);
}

std::vector<RoomDirectory::Shared> RoomDirectory::list() const {
  const std::scoped_lock lock{mutex_};
  std::vector<Shared> list;
  list.reserve(rooms_.size());
  for (const auto& [name, entry] : rooms_) list.push_back(entry.room);
  return list;
}

void RoomDirectory::remove(const HostedRoom& room) {
  const std::scoped_lock lock{mutex_};
  rooms_.erase(room.name());
}

void RoomDirectory::stop() {
  const std::scoped_lock lock{mutex_};
  stopping_ = true;
  for (const auto& [name, entry] : rooms_) entry.room->stop();
}

bool RoomDirectory::stopping() const {
  const std::scoped_lock lock{mutex_};
  return stopping_;
}

bool RoomDirectory::empty() const {
  const std::scoped_lock lock{mutex_};
  return rooms_.empty();
}

}  // namespace tickwire::detail
