#include "replication/send/excerpt.hpp"

#include <algorithm>
#include <tuple>

namespace tickwire::detail {

void Excerpt::destroy(EntityId id, Layer layer, const GroupKey* from) {
  const auto found = locations(layer).find(id);
  if (found == locations(layer).end()) return;
  const auto [channel, slot] = found->second;
  locations(layer).erase(found);
  channels_.release(*channel, slot, true);
  if (from != nullptr) channel->destroyed_from.push_back(from);
}

void Excerpt::note_all(const Group& group) {
  for (const EntityId id : group.ids()) {
    if (id) note(id, layer_of(group.id()));
  }
}

// In an order of its own, since that of the notes depends on how the originals are grouped.
void Excerpt::settle(const Locate& locate, const Resting& resting) {
  std::ranges::sort(noted_, {}, [](const auto& noted) {
    return std::tuple(noted.first.index(), noted.first.generation(), noted.second);
  });
  noted_.erase(std::unique(noted_.begin(), noted_.end()), noted_.end());
  if (layout_ == Layout::original) vacate_slots(locate);
  for (const auto& [id, layer] : std::exchange(noted_, {})) {
    place(id, layer, locate(id, layer), resting);
  }
}

void Excerpt::vacate_slots(const Locate& locate) {
  for (const auto& [id, layer] : noted_) {
    const auto found = locations(layer).find(id);
    if (found == locations(layer).end()) continue;
    const std::optional<Original> original = locate(id, layer);
    if (!original || original->cell != found->second.channel->key.cell ||
        original->source.slot != found->second.slot) {
      place(id, layer, std::nullopt, {});
    }
  }
}

void Excerpt::place(EntityId id, Layer layer, const std::optional<Original>& original,
                    const Resting& resting) {
  const auto found = locations(layer).find(id);
  const Location old = found != locations(layer).end() ? found->second : Location{};
  if (!original) {
    if (old.channel == nullptr) return;
    locations(layer).erase(found);
    return channels_.release(*old.channel, old.slot, false);
  }
  if (old.channel != nullptr && old.channel->key.cell == original->cell) {
    old.channel->sources[old.slot] = original->source;
    channels_.activate(*old.channel);
    // Rows that both have are only marked, so they are encoded as if the entity had not been noted.
    return old.channel->match_parts(old.slot, original->source, true);
  }
  Channel& channel = channels_.open({layer, original->cell, {member_}});
  const auto [group, from] = original->source;
  const bool as_original = layout_ == Layout::original;
  const Slot slot = channels_.admit(channel, as_original ? std::optional(from) : std::nullopt);
  channel.group.enter_copy(slot, *group, from, as_original);
  if (slot >= channel.sources.size()) channel.sources.resize(slot + 1);
  channel.sources[slot] = original->source;
  locations(layer)[id] = {&channel, slot};
  if (old.channel == nullptr) return;
  channel.carry_over(slot, old.channel->key.cell, {&old.channel->group, old.slot}, resting);
  channels_.release(*old.channel, old.slot, false);
}

void Excerpt::mark(std::span<const EntityId> ids, Layer layer, const Part& part) {
  const Locations& all = locations(layer);
  const Channel* last = nullptr;
  Table* table = nullptr;
  for (const EntityId id : ids) {
    const auto found = all.find(id);
    if (found == all.end()) continue;
    const auto [channel, slot] = found->second;
    if (std::exchange(last, channel) != channel) {
      table = channel->group.find_table(part);
      channels_.activate(*channel);
    }
    if (table != nullptr && table->contains(slot)) table->mark(slot);
  }
}

void OriginalRows::read(const Channel& channel, const Table& table, std::span<const Slot> slots,
                        std::int64_t* lanes) const {
  const Group* last = nullptr;
  const Table* original = nullptr;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const auto [group, slot] = channel.sources[slots[i]];
    if (original == nullptr || group != last) original = group->find_table(table.part());
    last = group;
    lanes = std::copy_n(original->row(slot), table.lanes(), lanes);
  }
}

std::string_view OriginalRows::rest(const Channel& channel, const Table& table, Slot slot,
                                    std::string&) const {
  const Channel::Source& source = channel.sources[slot];
  return source.group->kept_bytes(source.slot, table.part());
}

}  // namespace tickwire::detail
