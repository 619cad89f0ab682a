#include "tickwire/detail/access.hpp"

#include "storage/destruction.hpp"
#include "storage/storage_inline.hpp"

namespace tickwire::detail {
namespace {

Storage& storage_of(const Registry& registry) { return Storage::of(Access::core(registry)); }

const ValueBox* find_own_edge(const Storage& storage, const EdgeLabel* label, EntityId origin,
                              EntityId target) {
  if (label == nullptr || !storage.alive(origin) || !storage.alive(target)) return nullptr;
  return storage.edges().find(*label, origin.index(), target.index());
}

}  // namespace

std::vector<EntityId> Access::entities(const Registry& registry) {
  const Storage& storage = storage_of(registry);
  std::vector<EntityId> ids;
  ids.reserve(storage.size() + 1);
  for (std::uint32_t index = 0; index < storage.index_count(); ++index) {
    if (storage.alive_at(index)) ids.push_back(storage.id_at(index));
  }
  return ids;
}

Workers& Access::workers(const Registry& registry) { return storage_of(registry).workers(); }

Pool& Access::pool(Registry& registry, const ComponentType& type, const Key& name) {
  return storage_of(registry).pool(type, name);
}

Pool* Access::find_pool(const Registry& registry, const ComponentType& type, const Key& name) {
  return storage_of(registry).find_pool(type, name);
}

std::vector<Pool*> Access::pools(const Registry& registry) {
  std::vector<Pool*> list;
  for (const auto& each : storage_of(registry).pools()) {
    if (each) list.push_back(each.get());
  }
  return list;
}

void Access::pools_of(const Registry& registry, EntityId id, std::vector<Pool*>& out) {
  const Storage& storage = storage_of(registry);
  storage.pools_of(storage.index_of(id), out);
}

bool Access::has_edges(const Registry& registry, EntityId id) {
  const Storage& storage = storage_of(registry);
  return storage.alive(id) && storage.edges().any_from(id.index());
}

bool Access::has_instances(const Registry& registry, EntityId id) {
  const Storage& storage = storage_of(registry);
  const Edges& edges = storage.edges();
  return storage.alive(id) &&
         edges.any_end(edges.inheritance(), id.index(), true, [](std::uint32_t) { return true; });
}

EntityId Access::parent(const Registry& registry, EntityId id) {
  const Storage& storage = storage_of(registry);
  const std::uint32_t index = storage.alive(id) ? storage.edges().parent(id.index()) : no_entity;
  return index == no_entity ? EntityId() : storage.id_at(index);
}

void Access::set(Registry& registry, EntityId id, Pool& pool, void* value) {
  Storage& storage = storage_of(registry);
  storage.set(storage.index_of(id), pool, value);
}

void Access::remove(Registry& registry, EntityId id, Pool& pool) {
  Storage& storage = storage_of(registry);
  storage.remove(storage.index_of(id), pool);
}

bool Access::has_hooks(const Pool& pool) { return pool.use().hooks > 0; }

bool Access::owns_relation(const Registry& registry, EntityId origin, const Key& tag,
                           EntityId target) {
  const Storage& storage = storage_of(registry);
  const EdgeLabel* label = storage.edges().find_label(EdgeKind::relation, nullptr, tag);
  return find_own_edge(storage, label, origin, target) != nullptr;
}

std::vector<LinkView> Access::links(const Registry& registry, EntityId origin) {
  const Storage& storage = storage_of(registry);
  const std::uint32_t index = storage.index_of(origin);
  std::vector<LinkView> list;
  for (const auto& [label, target] : storage.edges().sorted(index, false, EdgeKind::link)) {
    void* value = storage.edges().find(*label, index, target)->get();
    list.push_back({*label->type, label->key, storage.id_at(target), value});
  }
  return list;
}

void* Access::find_link(const Registry& registry, EntityId origin, const ComponentType& type,
                        const Key& name, EntityId target) {
  const Storage& storage = storage_of(registry);
  const EdgeLabel* label = storage.edges().find_label(EdgeKind::link, &type, name);
  const ValueBox* box = find_own_edge(storage, label, origin, target);
  return box == nullptr ? nullptr : box->get();
}

void Access::set_link(Registry& registry, EntityId origin, const ComponentType& type,
                      const Key& name, EntityId target, void* value) {
  Storage& storage = storage_of(registry);
  const std::uint32_t from = storage.index_of(origin);
  const std::uint32_t to = storage.index_of(target);
  storage.add_edge(storage.label(EdgeKind::link, &type, name), from, to, value);
}

void Access::remove_link(Registry& registry, EntityId origin, const ComponentType& type,
                         const Key& name, EntityId target) {
  Storage& storage = storage_of(registry);
  const std::uint32_t from = storage.index_of(origin);
  EdgeLabel* label = storage.edges().find_label(EdgeKind::link, &type, name);
  if (label != nullptr && storage.alive(target)) storage.remove_edge(*label, from, target.index());
}

void Access::track(Registry& registry, bool on) { storage_of(registry).track(on); }
void Access::untrack(Registry& registry, Pool& pool) { storage_of(registry).untrack(pool); }
Changes Access::take_changes(Registry& registry) { return storage_of(registry).take_changes(); }

Entity Access::create(Registry& registry, EntityId id, const Key& uid) {
  storage_of(registry).create_at(id, uid);
  return {core(registry), id};
}

void Access::announce_removal(Registry& registry, EntityId id, Removal why) {
  detail::announce_removal(storage_of(registry), id, why);
}

void Access::keep_dead(Registry& registry, std::span<const EntityId> ids) {
  storage_of(registry).keep_dead(ids);
}

void Access::erase(Registry& registry, EntityId id) {
  Storage& storage = storage_of(registry);
  if (storage.alive(id)) storage.notifier().inherited().before_erasing(id.index());
  storage.erase(id);
}

void Access::pin(Registry& registry) { storage_of(registry).pin().fasten(); }
void Access::report_refused_move(Registry& registry) {
  storage_of(registry).pin().report_refused_move();
}

void Access::explain_absence(Registry& registry, AbsenceExplainer explainer) {
  storage_of(registry).explain_absence(std::move(explainer));
}

void Access::defer_hooks(Registry& registry) { storage_of(registry).notifier().defer(); }
void Access::run_deferred_hooks(Registry& registry) {
  storage_of(registry).notifier().run_deferred();
}

}  // namespace tickwire::detail
