#include <algorithm>

#include "storage.hpp"
#include "storage_inline.hpp"

namespace tickwire::detail {

std::string component_text(const ComponentType& type, const Key& name) {
  return std::string(type.name) + (name.empty() ? "" : " " + name.to_string());
}

bool pool_before(const Pool* a, const Pool* b) {
  if (a->type().name != b->type().name) return a->type().name < b->type().name;
  return a->name() < b->name();
}

Pool* Core::look_up(const ComponentType& type) const {
  const Storage& storage = Storage::of(*this);
  const auto [at, added] = storage.pools_by_address_.try_emplace(&type, nullptr);
  if (added) at->second = storage.find_pool(type, Key());
  shortcuts_[shortcut_of(type)] = {&type, at->second};
  return at->second;
}

Pool* Storage::find_pool(const ComponentType& type, const Key& name) const {
  const auto by_name = pools_by_type_.find(type);
  if (by_name == pools_by_type_.end()) return nullptr;
  const auto found = by_name->second.find(name);
  return found == by_name->second.end() ? nullptr : found->second;
}

Pool& Storage::pool(const ComponentType& type, const Key& name) {
  if (Pool* found = find_pool(type, name)) return *found;
  if (free_pool_numbers_.empty()) {
    pools_.emplace_back();
    free_pool_numbers_.push_back(static_cast<std::uint32_t>(pools_.size() - 1));
  }
  const std::uint32_t number = free_pool_numbers_.back();
  pools_[number] = std::make_unique<Pool>(type, name, number, fresh_number());
  free_pool_numbers_.pop_back();
  Pool& made = *pools_[number];
  pools_by_type_[type].emplace(name, &made);
  journal_.track(made, journal_.recording());
  if (name.empty()) {
    // Both caches also remember that a type has no pool.
    shortcuts_.fill({});
    pools_by_address_.clear();
  } else {
    queue_sweep(made);
  }
  return made;
}

Pool& Storage::add_unnamed_pool(const ComponentType& type) { return pool(type, Key()); }

void Storage::list_late_pool(std::uint32_t index, Pool& pool) {
  states_[index] |= extras_flag;
  more_pools_[index].push_back(&pool);
}

void Storage::unlist_late_pool(std::uint32_t index, Pool& pool) {
  const auto found = more_pools_.find(index);
  std::vector<Pool*>& list = found->second;
  *std::find(list.rbegin(), list.rend(), &pool) = list.back();
  list.pop_back();
  if (list.empty()) more_pools_.erase(found);
}

void Storage::pools_of(std::uint32_t index, std::vector<Pool*>& out) const {
  out.clear();
  memberships_.each(index, [&](std::uint32_t number) { out.push_back(pools_[number].get()); });
  if ((states_[index] & extras_flag) == 0) return;
  if (const auto more = more_pools_.find(index); more != more_pools_.end()) {
    out.insert(out.end(), more->second.begin(), more->second.end());
  }
}

void* Storage::inherit(std::uint32_t index, const Pool& pool) const {
  while ((index = edges_.parent(index)) != no_entity) {
    if (void* value = pool.find(index)) return value;
  }
  return nullptr;
}

// Takes the old value away, so `put` must follow.
void Storage::note_set(std::uint32_t index, Pool& pool, Notices& notices) {
  if (pool.listeners_ == 0 || announced(index)) return;
  void* old = pool.find(index);
  notices.push_back({HookKind::change, id_at(index), true, &pool,
                     old != nullptr ? ValueBox(pool.type(), old) : ValueBox()});
}

void Storage::set_with_hooks(std::uint32_t index, std::span<const Incoming> components) {
  Notices notices;
  for (const Incoming& each : components) {
    Pool& into = typed_pool(*each.type);
    note_set(index, into, notices);
    put(index, into, each.value);
  }
  deliver(notices);
}

void Storage::set_with_hooks(std::uint32_t index, Pool& pool, void* value) {
  Notices notices;
  note_set(index, pool, notices);
  put(index, pool, value);
  deliver(notices);
}

void Storage::remove_with_hooks(std::uint32_t index, Pool& pool) {
  // The old value stays in its hole until the pass ends, for the hooks and for any caller that
  // still refers to it. Filling one hole leaves the order that a plain removal does.
  const Pass pass(*this);
  void* old = pool.find(index);
  const EntityId id = id_at(index);
  take(index, pool);
  if (deferring_) {
    deferred_.push_back({HookKind::change, id, false, &pool, ValueBox(pool.type(), old)});
    return;
  }
  std::exception_ptr failure;
  listeners_.fire(HookKind::change, &pool, {.entity = {*this, id}, .before = old}, failure);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tickwire::detail
