#include "tickwire/entity.hpp"

#include "storage/storage_inline.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire {

using detail::ComponentType;
using detail::EdgeKind;
using detail::EdgeLabel;
using detail::no_entity;
using detail::Storage;

Registry& Entity::registry() const {
  if (core_ == nullptr) Storage::throw_dead(id_);
  return core_->registry();
}

void* Entity::write(const ComponentType& type, const Key& name) const {
  if (!alive()) return nullptr;
  detail::Pool* pool = Storage::of(changing()).find_pool(type, name);
  void* value = pool == nullptr ? nullptr : pool->find(id_.index());
  if (value != nullptr) pool->mark(id_.index());
  return value;
}

void Entity::put(detail::Core& core, std::uint32_t index, const ComponentType& type, void* value) {
  Storage& storage = Storage::of(core);
  storage.set(index, storage.typed_pool(type), value);
}

void Entity::put(detail::Core& core, std::uint32_t index,
                 std::span<const detail::Incoming> components) {
  Storage::of(core).set(index, components);
}

Entity Entity::put(const ComponentType& type, const Key& name, void* value) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  storage.set(id_.index(), storage.pool(type, name), value);
  return self;
}

void Entity::take(detail::Core& core, std::uint32_t index, const ComponentType& type) {
  if (detail::Pool* pool = core.unnamed_pool(type)) Storage::of(core).remove(index, *pool);
}

Entity Entity::take(const ComponentType& type, const Key& name) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  if (detail::Pool* pool = storage.find_pool(type, name)) storage.remove(id_.index(), *pool);
  return self;
}

Entity Entity::add_tag(const Key& tag) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  storage.add_edge(storage.label(EdgeKind::tag, nullptr, tag), id_.index(), no_entity);
  return self;
}

Entity Entity::remove_tag(const Key& tag) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  EdgeLabel* label = storage.edges().find_label(EdgeKind::tag, nullptr, tag);
  if (label != nullptr) storage.remove_edge(*label, id_.index(), no_entity);
  return self;
}

Entity Entity::set_relation(const Key& tag, EntityId target) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  const std::uint32_t other = storage.index_of(target);
  storage.replace_edges(storage.label(EdgeKind::relation, nullptr, tag), id_.index(), other);
  return self;
}

Entity Entity::add_relation(const Key& tag, EntityId target) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  const std::uint32_t other = storage.index_of(target);
  storage.add_edge(storage.label(EdgeKind::relation, nullptr, tag), id_.index(), other);
  return self;
}

Entity Entity::remove_relation(const Key& tag, EntityId target) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  EdgeLabel* label = storage.edges().find_label(EdgeKind::relation, nullptr, tag);
  if (label != nullptr && storage.alive(target)) {
    storage.remove_edge(*label, id_.index(), target.index());
  }
  return self;
}

Entity Entity::remove_relation(const Key& tag) const {
  const Entity self = *this;
  Storage& storage = Storage::of(changing());
  EdgeLabel* label = storage.edges().find_label(EdgeKind::relation, nullptr, tag);
  if (label != nullptr) storage.replace_edges(*label, id_.index(), no_entity);
  return self;
}

std::vector<Entity> Entity::writable(const std::vector<ConstEntity>& entities) const {
  std::vector<Entity> list;
  list.reserve(entities.size());
  for (const ConstEntity& entity : entities) list.emplace_back(*core_, entity.id());
  return list;
}

std::optional<Entity> Entity::target(const Key& tag) const {
  if (const auto found = ConstEntity::target(tag)) return Entity(*core_, found->id());
  return std::nullopt;
}

std::vector<Entity> Entity::targets(const Key& tag) const {
  return writable(ConstEntity::targets(tag));
}

std::vector<Entity> Entity::origins(const Key& tag) const {
  return writable(ConstEntity::origins(tag));
}

void* Entity::write_link(const ComponentType& type, const Key& name, EntityId target) const {
  if (!alive()) return nullptr;
  core_->require_writable();
  void* value = detail::Access::find_link(registry(), id_, type, name, target);
  if (value == nullptr) return nullptr;
  Storage& storage = Storage::of(*core_);
  storage.mark_edge(storage.label(EdgeKind::link, &type, name), id_.index(), target.index());
  return value;
}

Entity Entity::put_link(const ComponentType& type, const Key& name, EntityId target,
                        void* value) const {
  const Entity self = *this;
  detail::Access::set_link(changing().registry(), id_, type, name, target, value);
  return self;
}

Entity Entity::take_link(const ComponentType& type, const Key& name, EntityId target) const {
  const Entity self = *this;
  detail::Access::remove_link(changing().registry(), id_, type, name, target);
  return self;
}

Entity Entity::make_instance(std::span<const detail::Incoming> components) const {
  Storage& storage = Storage::of(changing());
  return {storage, storage.create(nullptr, components, id_.index())};
}

void Entity::destroy() const {
  if (alive()) Storage::of(changing()).destroy(id_);
}

}  // namespace tickwire
