#include "replication/send/departures.hpp"

#include <algorithm>

namespace tickwire::detail {

void Departures::begin_tick(bool wanted) {
  wanted_ = wanted;
  if (empty()) return;
  group_ = Group(0, group_.schema());
  copies_ = {};
}

void Departures::remember(const Channel& channel, Slot slot) {
  if (!wanted_) return;
  auto& copies = copies_[static_cast<int>(channel.key.layer)][channel.group.ids()[slot]];
  if (std::ranges::find(copies, channel.serial, &Copy::origin) != copies.end()) return;
  copies.push_back({channel.serial, static_cast<Slot>(group_.size())});
  group_.enter_copy(copies.back().slot, channel.group, slot, true);
}

std::span<const Departures::Copy> Departures::copies_of(EntityId id, Layer layer) const {
  const Copies& all = copies_[static_cast<int>(layer)];
  const auto found = all.find(id);
  if (found == all.end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace tickwire::detail
