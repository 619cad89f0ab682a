#include <algorithm>

#include "storage.hpp"
#include "storage_inline.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

Storage::Storage() {
  states_.resize(1);
  states_[0] = (EntityId::global().generation() << generation_shift) | alive_flag;
}

Storage::~Storage() = default;

void Storage::throw_dead(EntityId id) {
  if (!id) throw Error("the null id names no entity");
  throw Error("entity " + std::to_string(id.value()) +
              " is not alive; use find(id) or alive() if it may have been destroyed");
}

std::string Storage::describe(EntityId id) const {
  if (id == EntityId::global()) return "the global entity";
  if (alive(id) && !uid(id.index()).empty()) return "entity " + uid(id.index()).to_string();
  return "entity " + std::to_string(id.value());
}

void Storage::append_living(std::vector<std::uint32_t>& out) const {
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    if (alive_at(index)) out.push_back(index);
  }
}

EntityId Storage::find_uid(const Key& uid) const {
  const auto found = by_uid_.find(uid);
  return found == by_uid_.end() ? EntityId() : id_at(found->second);
}

const Key& Storage::uid(std::uint32_t index) const {
  if ((states_[index] & extras_flag) == 0) return no_uid_;
  const auto found = uids_.find(index);
  return found == uids_.end() ? no_uid_ : *found->second;
}

void Storage::check_new_uid(const Key& uid) const {
  if (uid.empty()) throw Error("a uid cannot be an empty key");
  if (by_uid_.contains(uid)) {
    throw Error("uid " + uid.to_string() + " is in use; registry[uid] finds or makes an entity");
  }
}

void Storage::give_uid(std::uint32_t index, const Key& uid) {
  states_[index] |= extras_flag;
  uids_.emplace(index, std::make_unique<Key>(uid));
  by_uid_.emplace(uid, index);
}

bool Storage::usable(std::uint32_t index) const {
  return !alive_at(index) && states_[index] >> generation_shift <= EntityId::max_generation;
}

std::uint32_t Storage::take_index() {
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
std::vector<std::uint32_t> Storage::free_indices() const {
  std::vector<std::uint32_t> indices;
  std::vector<bool> seen(states_.size());
  for (auto at = free_.rbegin(); at != free_.rend(); ++at) {
    if (usable(*at) && !seen[*at]) indices.push_back(*at);
    seen[*at] = true;
  }
  std::reverse(indices.begin(), indices.end());
  return indices;
}

EntityId Storage::create(const Key* uid, std::span<const Incoming> components,
                         std::uint32_t parent) {
  if (uid != nullptr) check_new_uid(*uid);
  const std::uint32_t index = take_index();
  states_[index] |= alive_flag;
  ++size_;
  changed();
  const EntityId id = id_at(index);
  if (uid != nullptr) give_uid(index, *uid);
  if (parent != no_entity) connect(edges_.inheritance(), index, parent, {});
  bool heard = listeners_.any(HookKind::create) || parent != no_entity;
  for (const Incoming& component : components) {
    Pool& into = typed_pool(*component.type);
    put(index, into, component.value);
    heard |= into.listeners_ > 0;
  }
  if (heard) notify_created(id, components);
  return id;
}

void Storage::create_at(EntityId id, const Key& uid) {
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
  if (listeners_.any(HookKind::create)) notify_created(id, {});
}

void Storage::notify_created(EntityId id, std::span<const Incoming> components) {
  Notices notices;
  if (listeners_.any(HookKind::create)) notices.push_back({HookKind::create, id});
  if (const std::uint32_t parent = edges_.parent(id.index()); parent != no_entity) {
    note_edge(edges_.inheritance(), id.index(), parent, true, notices);
  }
  for (const Incoming& component : components) {
    Pool& into = typed_pool(*component.type);
    const auto repeats = [&](const Notice& notice) { return notice.pool == &into; };
    if (into.listeners_ > 0 && std::none_of(notices.begin(), notices.end(), repeats)) {
      notices.push_back({HookKind::change, id, true, &into});
    }
  }
  deliver(notices);
}

}  // namespace tickwire::detail
