#include "replication/state/wire_state.hpp"

#include <algorithm>

namespace tickwire::detail {

std::vector<const Group*> WireState::groups() const {
  std::vector<const Group*> groups;
  groups.reserve(groups_.size());
  for (const auto& [id, group] : groups_) groups.push_back(&group);
  return groups;
}

const Group* WireState::find_group(GroupId id) const {
  const auto found = groups_.find(id);
  return found == groups_.end() ? nullptr : &found->second;
}

std::vector<EntityId> WireState::ids() const {
  std::vector<EntityId> ids;
  ids.reserve(size());
  for (const auto& [id, location] : locations_[0]) ids.push_back(id);
  std::ranges::sort(ids);
  return ids;
}

Key WireState::uid(EntityId id) const {
  const Location location = locations_[0].at(id);
  const Group::Extras* extras = location.group->extras(location.slot);
  return extras == nullptr ? Key() : extras->uid;
}

std::vector<PartValue> WireState::parts(EntityId id) const {
  const Location location = locations_[0].at(id);
  std::vector<PartValue> parts = location.group->parts(location.slot);
  if (const auto owned = locations_[1].find(id); owned != locations_[1].end()) {
    for (PartValue& part : owned->second.group->parts(owned->second.slot)) {
      parts.push_back(std::move(part));
    }
    std::ranges::sort(parts, {}, &PartValue::part);
  }
  std::erase_if(parts, [&](const PartValue& p) { return p.part.target && !shows(p.part.target); });
  return parts;
}

bool WireState::has(EntityId id, const Part& part) const {
  return std::ranges::any_of(locations_, [&](const Locations& layer) {
    const auto found = layer.find(id);
    return found != layer.end() && found->second.group->has(found->second.slot, part);
  });
}

std::optional<std::string> WireState::value(EntityId id, const Part& part) const {
  for (const Locations& layer : locations_) {
    const auto found = layer.find(id);
    if (found == layer.end() || !found->second.group->has(found->second.slot, part)) continue;
    std::string value;
    found->second.group->append_value(found->second.slot, part, value);
    return value;
  }
  return std::nullopt;
}

std::pair<const Group*, Slot> WireState::locate(EntityId id, Layer layer) const {
  const Locations& locations = locations_[static_cast<int>(layer)];
  const auto found = locations.find(id);
  if (found == locations.end()) return {};
  return {found->second.group, found->second.slot};
}

}  // namespace tickwire::detail
