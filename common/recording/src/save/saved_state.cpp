#include "recording/save/saved_state.hpp"

#include <vector>

#include "save/save_parts.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

std::vector<bool> living_indices(const v1::Save& save) {
  std::vector<bool> alive;
  for (const std::uint32_t generation : save.generations()) {
    alive.push_back(generation <= EntityId::max_generation);
  }
  for (const std::uint32_t index : save.free()) {
    require_consistent(index < alive.size());
    alive[index] = false;
  }
  return alive;
}

Part tag_part(const v1::Key& tag, EntityId target = {}) {
  Part part{Part::no_type, key_from_proto(tag), target};
  require_consistent(!part.key.empty());
  return part;
}

}  // namespace

SavedState::SavedState(std::string_view bytes, const std::string& source, MemoryLimit limit)
    : SavedState(SaveFile(bytes, source, limit), source, limit) {}

SavedState::SavedState(const SaveFile& file, const std::string& source, MemoryLimit limit)
    : editor_(file.schema(), limit), group_(editor_.group(0)) {
  try {
    read_room(file.room());
    enter_entities(file.message());
    put_parts(file.message());
  } catch (const Error& error) {
    throw Error(source + ": " + error.what());
  }
}

void SavedState::read_room(const std::string& bytes) {
  if (bytes.empty()) return;
  state().limit().require_parsable(bytes, room_.emplace());
  require_consistent(room_->ParseFromString(bytes));
}

void SavedState::enter_entities(const v1::Save& save) {
  std::map<std::uint32_t, Key> uids;
  for (const v1::Save::Uid& uid : save.uids()) uids[uid.entity()] = key_from_proto(uid.uid());
  const std::vector<bool> alive = living_indices(save);
  for (Slot index = 0; index < alive.size(); ++index) {
    if (!alive[index]) continue;
    auto uid = uids.extract(index);
    editor_.begin_entering(group_, index, {index, save.generations(static_cast<int>(index))},
                           uid ? std::move(uid.mapped()) : Key());
    editor_.end_entering(group_, index);
  }
  require_consistent(uids.empty() && living(0) == EntityId::global());
}

void SavedState::put_parts(const v1::Save& save) {
  const auto put_values = [this](const v1::Save::Values& values, const auto& entities,
                                 const auto& target_at) {
    require_components(values, entities.size(), state().schema());
    component_bytes_[state().schema().types()[values.type()].name] += values.messages().size();
    const Key name = key_from_proto(values.name());
    for_each_saved_value(values, state().limit(), [&](int at, std::string_view value) {
      put(entities[at], {values.type(), name, target_at(at)}, value);
    });
  };
  for (const v1::Save::Pool& pool : save.pools()) {
    put_values(pool.values(), pool.entities(), [](int) { return EntityId(); });
  }
  for (const v1::Save::Tag& tag : save.tags()) {
    const Part part = tag_part(tag.tag());
    for (const std::uint32_t index : tag.entities()) put(index, part);
  }
  for (const v1::Save::Relations& relations : save.relations()) {
    require_consistent(relations.origins_size() == relations.targets_size());
    const auto target_at = [&](int at) { return living(relations.targets(at)); };
    if (relations.has_values()) {
      put_values(relations.values(), relations.origins(), target_at);
      continue;
    }
    for (int at = 0; at < relations.origins_size(); ++at) {
      put(relations.origins(at), tag_part(relations.tag(), target_at(at)));
    }
  }
}

EntityId SavedState::living(std::uint32_t index) const {
  require_consistent(index < group_.ids().size() && group_.ids()[index]);
  return group_.ids()[index];
}

void SavedState::put(std::uint32_t index, const Part& part, std::string_view value) {
  require_consistent(!group_.has(living(index).index(), part));
  group_.set(index, part, value);
  editor_.note_stored(group_, part, value.size());
}

}  // namespace tickwire::detail
