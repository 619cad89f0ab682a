#include "storage/storage.hpp"

#include <algorithm>

#include "storage/destruction.hpp"
#include "storage/storage_inline.hpp"

namespace tickwire::detail {

Pass::Pass(const Registry& registry) : Pass(Access::core(registry)) {}
Pass::Pass(Core& core) : core_(core) { Storage::of(core_).begin_pass(); }
Pass::~Pass() { Storage::of(core_).end_pass(); }

Pool* Core::look_up(const ComponentType& type) const {
  const Storage& storage = Storage::of(*this);
  if (storage.concurrent_) return storage.pools_.peek_by_address(type);
  Pool* found = storage.pools_.find_by_address(type);
  shortcuts_[shortcut_of(type)] = {&type, found};
  return found;
}

void Core::throw_frozen() {
  throw Error(
      "a parallel system can change only the components that it takes as parameters; read others "
      "through a const Registry&, and change them through a Deferred");
}

void Storage::share(Sharing sharing) {
  frozen_ = sharing != Sharing::none;
  concurrent_ = sharing == Sharing::concurrent;
}

void Storage::follow(Pool& pool, PoolFollower& follower, bool on) {
  pool.marks().follow(follower, on);
  std::erase(followed_, &pool);
  if (pool.marks().followed()) followed_.push_back(&pool);
}

EntityId Storage::create(const Key* uid, std::span<const Incoming> components,
                         std::uint32_t parent) {
  const std::uint32_t index = add_entity(uid);
  const EntityId id = id_at(index);
  if (parent != no_entity) connect(edges_.inheritance(), index, parent, {});
  bool heard = notifier_.hooks().any(HookKind::create) || parent != no_entity;
  for (const Incoming& component : components) {
    Pool& into = typed_pool(*component.type);
    put(index, into, component.value);
    heard |= into.use().hooks > 0;
  }
  if (heard) notify_created(id, components);
  return id;
}

void Storage::create_at(EntityId id, const Key& uid) {
  add_entity_at(id, uid);
  if (notifier_.hooks().any(HookKind::create)) notify_created(id, {});
}

void Storage::notify_created(EntityId id, std::span<const Incoming> components) {
  notifier_.inherited().after_creating(id.index());
  Notices notices;
  if (notifier_.hooks().any(HookKind::create)) notices.push_back({HookKind::create, id});
  if (const std::uint32_t parent = edges_.parent(id.index()); parent != no_entity) {
    notifier_.note_edge(edges_.inheritance(), id.index(), parent, true, notices);
  }
  for (const Incoming& component : components) {
    Pool& into = typed_pool(*component.type);
    const auto repeats = [&](const Notice& notice) { return notice.pool == &into; };
    if (into.use().hooks > 0 && std::none_of(notices.begin(), notices.end(), repeats)) {
      notices.push_back({HookKind::change, id, true, &into});
    }
  }
  notifier_.deliver(notices);
}

void Storage::strip_extras(std::uint32_t index) {
  for (auto more = more_pools_.find(index); more != more_pools_.end();
       more = more_pools_.find(index)) {
    take(index, *more->second.back());
  }
  for (const Edge& edge : edges_.all(index, false)) disconnect(*edge.label, index, edge.other);
  for (const Edge& edge : edges_.all(index, true)) disconnect(*edge.label, edge.other, index);
  if (auto taken = take_uid(index); taken && in_pass()) dead_uids_.push_back(std::move(taken));
}

void Storage::strip(std::uint32_t index) {
  each_early_pool(index, [&](Pool& pool) { take(index, pool); });
  memberships_.clear(index);
  if (is(index, has_extras)) strip_extras(index);
}

void Storage::erase_at(std::uint32_t index) {
  strip(index);
  remove_entity(index);
}

void Storage::erase(EntityId id) {
  if (!alive(id)) return;
  if (id.index() == 0) throw Error("the global entity cannot be destroyed");
  erase_at(id.index());
  sweep_if_safe();
}

void Storage::destroy(EntityId id) {
  if (!alive(id) || is(id.index(), dying)) return;
  if (id.index() == 0 || (!is(id.index(), has_extras) && !notifier_.hooks().any_on_removal())) {
    return erase(id);
  }
  destroy_with_hooks(*this, id);
}

Pool& Storage::pool(const ComponentType& type, const Key& name) {
  if (Pool* found = pools_.find(type, name)) return *found;
  Pool& made = pools_.add(type, name, fresh_number());
  journal_.track(made, journal_.recording());
  // They also remember that a type has no pool.
  if (name.empty()) shortcuts_.fill({});
  return made;
}

Pool& Storage::add_unnamed_pool(const ComponentType& type) { return pool(type, Key()); }

void Storage::list_late_pool(std::uint32_t index, Pool& pool) {
  raise(index, has_extras);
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
  each_early_pool(index, [&](Pool& pool) { out.push_back(&pool); });
  if (!is(index, has_extras)) return;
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

void Storage::set_with_hooks(std::uint32_t index, std::span<const Incoming> components) {
  Notices notices;
  for (const Incoming& each : components) {
    Pool& into = typed_pool(*each.type);
    notifier_.note_set(index, into, notices);
    put(index, into, each.value);
  }
  notifier_.deliver(notices);
}

void Storage::set_with_hooks(std::uint32_t index, Pool& pool, void* value) {
  Notices notices;
  notifier_.note_set(index, pool, notices);
  put(index, pool, value);
  notifier_.deliver(notices);
}

void Storage::remove_with_hooks(std::uint32_t index, Pool& pool) {
  // The old value stays in its hole until the pass ends, for the hooks and for any caller that
  // still refers to it. Filling one hole leaves the order that a plain removal does.
  const Pass pass(*this);
  void* old = pool.find(index);
  const EntityId id = id_at(index);
  notifier_.inherited().before_writing(index, pool);
  take(index, pool);
  // Hooks have heard the last of a dying entity, though its heirs can still be affected.
  if (!is(index, announced)) notifier_.deliver_removal(id, pool, old);
}

void Storage::mark_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  journal_.note_edge(label, id_at(origin), target == no_entity ? EntityId() : id_at(target));
}

void Storage::connect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target,
                      ValueBox value) {
  raise(origin, has_extras);
  if (target != no_entity) raise(target, has_extras);
  edges_.add(label, origin, target, std::move(value));
  changed();
  mark_edge(label, origin, target);
}

void Storage::disconnect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  ValueBox value = edges_.remove(label, origin, target);
  if (in_pass() && value.get() != nullptr) dead_links_.push_back(std::move(value));
  changed();
  mark_edge(label, origin, target);
}

void Storage::check_parent(std::uint32_t child, std::uint32_t parent) const {
  // Without this, building a chain from the top would take quadratic time.
  if (child != parent && !edges_.inheritance().targets.contains(child)) return;
  for (std::uint32_t at = parent; at != no_entity; at = edges_.parent(at)) {
    if (at != child) continue;
    throw Error(describe(id_at(child)) + " cannot inherit from " + describe(id_at(parent)) +
                ": IsA would form a cycle");
  }
}

void Storage::add_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, void* value) {
  if (const ValueBox* held = edges_.find(label, origin, target)) {
    if (value == nullptr) return;
    destroy_value(*label.type, held->get());
    move_value(*label.type, held->get(), value);
    return mark_edge(label, origin, target);
  }
  if (&label == &edges_.inheritance()) {
    if (const std::uint32_t parent = edges_.parent(origin); parent != no_entity) {
      throw Error(describe(id_at(origin)) + " already inherits from " + describe(id_at(parent)) +
                  "; set_relation replaces a parent");
    }
    check_parent(origin, target);
  }
  notifier_.inherited().before_edge(label, origin, target);
  connect(label, origin, target, value != nullptr ? ValueBox(*label.type, value) : ValueBox());
  Notices notices;
  notifier_.note_edge(label, origin, target, true, notices);
  notifier_.deliver(notices);
}

void Storage::remove_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  if (edges_.find(label, origin, target) == nullptr) return;
  notifier_.inherited().before_edge(label, origin, target);
  disconnect(label, origin, target);
  Notices notices;
  notifier_.note_edge(label, origin, target, false, notices);
  notifier_.deliver(notices);
  sweep_if_safe();
}

void Storage::replace_edges(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  const bool adds = target != no_entity && edges_.find(label, origin, target) == nullptr;
  if (adds && &label == &edges_.inheritance()) check_parent(origin, target);
  std::vector<std::uint32_t> old_targets;
  edges_.append_ends(label, origin, false, old_targets);
  Notices notices;
  for (const std::uint32_t old : old_targets) {
    if (old == target) continue;
    notifier_.inherited().before_edge(label, origin, old);
    disconnect(label, origin, old);
    notifier_.note_edge(label, origin, old, false, notices);
  }
  if (adds) {
    notifier_.inherited().before_edge(label, origin, target);
    connect(label, origin, target, {});
    notifier_.note_edge(label, origin, target, true, notices);
  }
  notifier_.deliver(notices);
  sweep_if_safe();
}

Hook Storage::add_hook(const HookFilter& filter, std::unique_ptr<HookFunction> function) {
  require_writable();
  auto hook = std::make_shared<RegistryHook>();
  hook->owner = this;
  hook->kind = filter.kind;
  hook->scope = filter.scope;
  hook->function = std::move(function);
  if (filter.type == nullptr) {
    hook->key = filter.key;
  } else {
    hook->pool = &pool(*filter.type, filter.key);
    ++hook->pool->use().hooks;
  }
  if (filter.scope == HookScope::inherited) notifier_.inherited().watch(*hook, filter.type);
  return notifier_.hooks().add(std::move(hook));
}

void Storage::remove_hook(RegistryHook& entry) {
  require_writable();
  if (entry.scope == HookScope::inherited) notifier_.inherited().unwatch(entry);
  if (entry.pool != nullptr && --entry.pool->use().hooks == 0) pools_.queue_sweep(*entry.pool);
  notifier_.hooks().remove(entry);
  sweep_if_safe();
}

void Storage::end_pass() {
  if (frozen_ || --passes_ > 0) return;
  for (Pool* pool : unsettled_) {
    pool->settle();
    pool->use().unsettled = false;
  }
  unsettled_.clear();
  dead_links_.clear();
  dead_uids_.clear();
  sweep_if_safe();
}

void Storage::require_no_pass(const char* action) const {
  if (in_pass()) throw Error(std::string("cannot ") + action + " inside a system, each() or hook");
}

void Storage::sweep() {
  if (notifier_.waiting()) return;
  edges_.sweep();
  pools_.sweep();
}

void Storage::track(bool on) {
  journal_.set_recording(on);
  for (const auto& pool : pools()) {
    if (pool) journal_.track(*pool, on);
  }
  if (on) return;
  settle_followers();
  journal_.take();
  sweep_if_safe();
}

Changes Storage::take_changes() {
  require_no_pass("take changes");
  settle_followers();
  // Only now does the last report end, and with it the need for the keys that it named.
  sweep();
  return journal_.take();
}

}  // namespace tickwire::detail
