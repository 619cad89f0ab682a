#include "host/host_status.hpp"

#include <algorithm>

namespace tickwire::detail {

StatusSource::Health HostStatus::health() const {
  if (stopping_) return Health::stopping;
  const std::vector<RoomStatus> all = rooms();
  if (all.empty()) return Health::running;
  if (std::ranges::all_of(all, &RoomStatus::stalled)) return Health::stalled;
  const bool only_room = context_.options.rooms.limit == 0;
  return only_room && all[0].phase == RoomStatus::Phase::held ? Health::held : Health::running;
}

std::vector<RoomStatus> HostStatus::rooms() const {
  std::vector<RoomStatus> all;
  for (const auto& each : directory_.list()) all.push_back(each->status());
  return all;
}

std::optional<RoomStatus> HostStatus::room(std::string_view name) const {
  const auto found = directory_.find_asked(name);
  return found ? std::optional(found->status(true)) : std::nullopt;
}

std::string HostStatus::metrics() {
  return context_.metrics.text(rooms(), sessions_, limiter_.taken());
}

}  // namespace tickwire::detail
