#include "replication/send/departures.hpp"

#include <algorithm>

namespace tickwire::detail {

void Departures::begin_tick(bool wanted) {
  wanted_ = wanted;
  whole_.clear();
  if (empty()) return;
  group_ = Group(0, group_.schema());
  copies_ = {};
}

void Departures::remember(const Channel& channel, Slot slot) {
  if (!wanted_) return;
  auto& copies = copies_[static_cast<int>(channel.key.layer)][channel.group.ids()[slot]];
  if (std::ranges::find(copies, &channel, &Copy::origin) != copies.end()) return;
  copies.push_back({&channel, static_cast<Slot>(group_.size())});
  group_.enter_copy(copies.back().slot, channel.group, slot, true);
}

void Departures::remember_all(const Channel& channel) {
  if (!whole_.insert(channel.serial).second) return;
  for (const Slot slot : channel.group.occupied()) remember(channel, slot);
}

std::span<const Departures::Copy> Departures::copies_of(EntityId id, Layer layer) const {
  const Copies& all = copies_[static_cast<int>(layer)];
  const auto found = all.find(id);
  if (found == all.end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace tickwire::detail
