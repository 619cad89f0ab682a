#include "view/picture_ids.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// The room can make so many entities at once without reaching a stand-in's index.
constexpr std::uint32_t spare_indices = 4096;
constexpr std::uint32_t stand_in_generations = 1U << 16U;

}  // namespace

const PictureIds::StandIn* PictureIds::entry_of(EntityId id) const {
  const auto found = stand_ins_.find(id.index());
  return found != stand_ins_.end() && found->second.id == id ? &found->second : nullptr;
}

EntityId PictureIds::of(EntityId room_id) const {
  const auto found = by_room_id_.find(room_id);
  return found != by_room_id_.end() ? found->second : room_id;
}

EntityId PictureIds::room_id(EntityId id) const {
  const StandIn* entry = entry_of(id);
  return entry != nullptr ? entry->room_id : id;
}

bool PictureIds::is_awaited(EntityId id) const {
  const StandIn* entry = entry_of(id);
  return entry != nullptr && entry->awaited;
}

PictureIds::StandIn& PictureIds::add() {
  std::uint32_t index = highest_index_ + spare_indices;
  while (stand_ins_.contains(index)) ++index;
  const EntityId id(index, EntityId::max_generation - made_++ % stand_in_generations);
  return stand_ins_[index] = {id};
}

EntityId PictureIds::of(const Birth& birth) {
  EntityId& id = awaited_[birth];
  if (!id) {
    StandIn& made = add();
    made.awaited = true;
    id = made.id;
  }
  return id;
}

void PictureIds::note_arrival(EntityId room_id, const std::optional<Birth>& birth) {
  highest_index_ = std::max(highest_index_, room_id.index());
  StandIn* entry = nullptr;
  if (const auto predicted = birth ? awaited_.find(*birth) : awaited_.end();
      predicted != awaited_.end()) {
    entry = &stand_ins_.at(predicted->second.index());
    awaited_.erase(predicted);
  } else if (stand_ins_.contains(room_id.index())) {
    entry = &add();
  } else {
    return;
  }
  *entry = {entry->id, room_id};
  by_room_id_[room_id] = entry->id;
}

void PictureIds::note_departure(EntityId room_id, std::uint64_t tick) {
  if (const auto gone = by_room_id_.extract(room_id)) {
    stand_ins_.at(gone.mapped().index()) = {gone.mapped(), {}, false, tick};
  }
}

void PictureIds::note_all_departed() {
  while (!by_room_id_.empty()) note_departure(by_room_id_.begin()->first, 0);
  note_answers(UINT64_MAX);
  for (auto& [index, stand_in] : stand_ins_) stand_in.departed_at = 0;
}

void PictureIds::note_answers(std::uint64_t sequence) {
  while (!awaited_.empty() && awaited_.begin()->first.input <= sequence) {
    stand_ins_.at(awaited_.begin()->second.index()).awaited = false;
    awaited_.erase(awaited_.begin());
  }
}

void PictureIds::sweep(const Registry& picture, std::uint64_t tick) {
  std::erase_if(stand_ins_, [&](const auto& entry) {
    const auto& [id, room_id, awaited, departed_at] = entry.second;
    return !room_id && !awaited && departed_at <= tick && !picture.find(id);
  });
}

}  // namespace tickwire::detail
