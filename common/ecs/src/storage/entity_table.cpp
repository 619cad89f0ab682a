#include "storage/entity_table.hpp"

#include <algorithm>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

void expect_invariant(bool holds, const char* what) {
  if (!holds) throw Error(std::string("the registry is corrupt: ") + what);
}

EntityTable::EntityTable() {
  states_.resize(1);
  states_[0] = (EntityId::global().generation() << generation_shift) | alive_flag;
}

void Core::throw_dead(EntityId id) {
  if (!id) throw Error("the null id names no entity");
  throw Error("entity " + std::to_string(id.value()) +
              " is not alive; use find(id) or alive() if it may have been destroyed");
}

std::string EntityTable::describe(EntityId id) const {
  if (id == EntityId::global()) return "the global entity";
  if (alive(id) && !uid(id.index()).empty()) return "entity " + uid(id.index()).to_string();
  return "entity " + std::to_string(id.value());
}

void EntityTable::append_living(std::vector<std::uint32_t>& out) const {
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    if (alive_at(index)) out.push_back(index);
  }
}

EntityId EntityTable::find_uid(const Key& uid) const {
  const auto found = by_uid_.find(uid);
  return found == by_uid_.end() ? EntityId() : id_at(found->second);
}

const Key& EntityTable::uid(std::uint32_t index) const {
  if (!is(index, has_extras)) return no_uid_;
  const auto found = uids_.find(index);
  return found == uids_.end() ? no_uid_ : *found->second;
}

void EntityTable::check_new_uid(const Key& uid) const {
  if (uid.empty()) throw Error("a uid cannot be an empty key");
  if (by_uid_.contains(uid)) {
    throw Error("uid " + uid.to_string() + " is in use; registry[uid] finds or makes an entity");
  }
}

void EntityTable::give_uid(std::uint32_t index, const Key& uid) {
  raise(index, has_extras);
  uids_.emplace(index, std::make_unique<Key>(uid));
  by_uid_.emplace(uid, index);
}

std::uint32_t EntityTable::take_index() {
  while (!free_.empty()) {
    const std::uint32_t index = free_.back();
    free_.pop_back();
    if (usable(index)) return index;
  }
  const std::uint32_t index = index_count();
  if (index == Access::max_entities) {
    throw Error("a registry holds " + std::to_string(index - 1) + " entities at most");
  }
  states_.push_back(0);
  return index;
}

// Of an index that is in the stack twice, only the upper copy can ever be used.
std::vector<std::uint32_t> EntityTable::free_indices() const {
  std::vector<std::uint32_t> indices;
  std::vector<bool> seen(states_.size());
  for (auto at = free_.rbegin(); at != free_.rend(); ++at) {
    if (usable(*at) && !seen[*at]) indices.push_back(*at);
    seen[*at] = true;
  }
  std::reverse(indices.begin(), indices.end());
  return indices;
}

void EntityTable::add_entity_at(EntityId id, const Key& uid) {
  const std::uint32_t index = id.index();
  if (index == 0 || index >= Access::max_entities || id.generation() > EntityId::max_generation) {
    throw Error("cannot create entity " + std::to_string(id.value()) + ": the id is out of range");
  }
  if (index < states_.size() && alive_at(index)) {
    throw Error("cannot create entity " + std::to_string(id.value()) + ": " +
                describe(id_at(index)) + " has its index");
  }
  if (!uid.empty()) check_new_uid(uid);
  if (index >= states_.size()) {
    const std::uint32_t first_new = index_count();
    states_.resize(std::size_t{index} + 1);
    for (std::uint32_t gap = index; gap > first_new; --gap) free_.push_back(gap - 1);
  }
  states_[index] = (id.generation() << generation_shift) | alive_flag;
  ++size_;
  changed();
  // A mirror only ever creates this way, so nothing else would shrink its stack.
  if (free_.size() > 2 * states_.size()) free_ = free_indices();
  if (!uid.empty()) give_uid(index, uid);
}

void EntityTable::keep_dead(std::span<const EntityId> ids) {
  const auto could_live = [](EntityId id) {
    return id.index() != 0 && id.index() < Access::max_entities &&
           id.generation() <= EntityId::max_generation;
  };
  std::uint32_t count = index_count();
  for (const EntityId id : ids) {
    if (could_live(id)) count = std::max(count, id.index() + 1);
  }
  // At the bottom of the stack, so that they are used in the order that they would have been.
  free_.insert(free_.begin(), count - index_count(), 0);
  for (std::uint32_t i = 0; i < count - index_count(); ++i) free_[i] = count - 1 - i;
  states_.resize(count);

  for (const EntityId id : ids) {
    if (!could_live(id) || states_[id.index()] >> generation_shift > id.generation()) continue;
    if (alive_at(id.index())) {
      throw Error("a value names entity " + std::to_string(id.value()) +
                  ", which would come to life after " + describe(id_at(id.index())) +
                  " is destroyed; name an entity of the scene, or null");
    }
    states_[id.index()] = (id.generation() + 1) << generation_shift;
  }
}

std::unique_ptr<Key> EntityTable::take_uid(std::uint32_t index) {
  const auto found = uids_.find(index);
  if (found == uids_.end()) return nullptr;
  std::unique_ptr<Key> taken = std::move(found->second);
  uids_.erase(found);
  by_uid_.erase(*taken);
  return taken;
}

void EntityTable::capture_entities(Image& image) const {
  image.generations.reserve(states_.size());
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    image.generations.push_back(states_[index] >> generation_shift);
    if (!uid(index).empty()) image.uids.push_back({index, uid(index)});
  }
  image.free = free_indices();
}

void EntityTable::restore_entities(const Image& image) {
  changed();
  states_.resize(image.generations.size());
  size_ = 0;
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    const std::uint32_t generation = image.generations[index];
    const bool retired = generation > EntityId::max_generation;
    states_[index] = (generation << generation_shift) | (retired ? 0 : alive_flag);
    size_ += retired || index == 0 ? 0 : 1;
  }
  free_ = image.free;
  for (const std::uint32_t index : free_) states_[index] &= ~alive_flag;
  size_ -= free_.size();
  for (const Image::Uid& each : image.uids) give_uid(each.entity, each.uid);
}

void EntityTable::check_entities() const {
  std::size_t living = 0;
  std::size_t unused = 0;
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    living += alive_at(index) ? 1 : 0;
    unused += usable(index) ? 1 : 0;
    expect_invariant(uid(index).empty() || find_uid(uid(index)) == id_at(index), "a uid is lost");
  }
  expect_invariant(living == size_ + 1, "the count of entities is wrong");
  expect_invariant(unused == free_indices().size(), "a free index is lost");
  expect_invariant(uids_.size() == by_uid_.size(), "a uid is left over");
}

}  // namespace tickwire::detail
