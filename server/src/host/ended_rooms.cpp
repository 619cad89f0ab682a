#include "host/ended_rooms.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

constexpr std::size_t most_ended_rooms = 4096;
constexpr RoomEnding::Seconds longest_wait_for_players = std::chrono::minutes(5);

}  // namespace

void EndedRooms::add(const std::string& name, std::shared_ptr<const RoomEnding> ending,
                     TimePoint now) {
  const std::scoped_lock lock{mutex_};
  std::erase_if(entries_, [&](const Entry& entry) {
    return now - entry.ended_at > entry.ending->grace_time();
  });
  if (entries_.size() == most_ended_rooms) entries_.pop_front();
  entries_.push_back({name, std::move(ending), now});
}

bool EndedRooms::tell_own_client(const std::string& name, Session& session, TimePoint now) const {
  const std::scoped_lock lock{mutex_};
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.name == name && now - entry.ended_at <= entry.ending->grace_time() &&
           entry.ending->tell_own_client(session, *session.application());
  });
}

bool EndedRooms::tell_anyone(Session& session) const {
  const std::scoped_lock lock{mutex_};
  if (!entries_.empty()) entries_.back().ending->tell(session, *session.application());
  return !entries_.empty();
}

RoomEnding::Seconds EndedRooms::awaited_time(TimePoint now) const {
  const std::scoped_lock lock{mutex_};
  RoomEnding::Seconds longest{};
  for (const Entry& entry : entries_) {
    const auto awaited = std::min(entry.ending->awaited_time(), longest_wait_for_players);
    longest = std::max(longest, RoomEnding::Seconds(awaited - (now - entry.ended_at)));
  }
  return longest;
}

}  // namespace tickwire::detail
