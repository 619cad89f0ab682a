#include "view/typed_part.hpp"

#include "view/typed_mirror.hpp"

namespace tickwire::detail {

std::optional<TypedPart> TypedPart::of(TypedMirror& mirror, const Part& part) {
  if (part.type == Part::no_type) return TypedPart{nullptr, part.key, part.target};
  const Projection::Reading* reading = mirror.reading(part.type);
  if (reading == nullptr) return std::nullopt;
  return TypedPart{reading->type, part.key, part.target};
}

const void* TypedPart::find(const Registry& registry, EntityId id) const {
  if (type == nullptr || !registry.find(id)) return nullptr;
  if (target) return Access::find_link(registry, id, *type->type, key, target);
  const Pool* pool = key.empty() ? Access::core(registry).unnamed_pool(*type->type)
                                 : Access::find_pool(registry, *type->type, key);
  return pool != nullptr ? pool->find(id.index()) : nullptr;
}

bool TypedPart::read(const Registry& registry, EntityId id) {
  if (type == nullptr) {
    const auto entity = registry.find(id);
    return target ? Access::owns_relation(registry, id, key, target)
                  : entity && entity->owns_tag(key);
  }
  const void* found = find(registry, id);
  if (found != nullptr) value.emplace(*type->type, found);
  return found != nullptr;
}

void TypedPart::put(Registry& registry, EntityId id) const {
  const auto entity = registry.find(id);
  if (!entity || (target && !registry.find(target))) return;
  if (type == nullptr) {
    if (!target) return static_cast<void>(entity->add_tag(key));
    key == is_a ? entity->set_relation(key, target) : entity->add_relation(key, target);
    return;
  }
  ErasedObject copy(*type->type, value.value().get());
  if (target) return Access::set_link(registry, id, *type->type, key, target, copy.get());
  Access::set(registry, id, Access::pool(registry, *type->type, key), copy.get());
}

void TypedPart::remove(Registry& registry, EntityId id) const {
  const auto entity = registry.find(id);
  if (!entity || (target && !registry.find(target))) return;
  if (type == nullptr) {
    target ? entity->remove_relation(key, target) : entity->remove_tag(key);
  } else if (target) {
    Access::remove_link(registry, id, *type->type, key, target);
  } else if (Pool* pool = Access::find_pool(registry, *type->type, key)) {
    Access::remove(registry, id, *pool);
  }
}

std::vector<TypedPart> parts_of(const Registry& registry, const LocalSchema& schema, EntityId id) {
  std::vector<TypedPart> parts;
  const auto add = [&](const ComponentType& type, const Key& name, EntityId target,
                       const void* value) {
    if (const LocalType* known = schema.find(TypeKind::component, type)) {
      parts.push_back({known, name, target, ErasedObject(*known->type, value)});
    }
  };
  std::vector<Pool*> pools;
  Access::pools_of(registry, id, pools);
  for (const Pool* pool : pools) add(pool->type(), pool->name(), {}, pool->find(id.index()));
  if (!Access::has_edges(registry, id)) return parts;
  for (const Key& tag : registry.get(id).tags()) parts.push_back({nullptr, tag});
  for (const auto& [tag, target] : registry.get(id).relations()) {
    parts.push_back({nullptr, tag, target});
  }
  for (const LinkView& link : Access::links(registry, id)) {
    add(link.type, link.name, link.target, link.value);
  }
  return parts;
}

std::vector<std::pair<EntityId, TypedPart>> parts_pointing_at(const Registry& registry,
                                                              const LocalSchema& schema,
                                                              EntityId id) {
  std::vector<std::pair<EntityId, TypedPart>> found;
  for (const EntityId origin : Access::entities(registry)) {
    if (!Access::has_edges(registry, origin)) continue;
    for (TypedPart& part : parts_of(registry, schema, origin)) {
      if (part.target == id) found.emplace_back(origin, std::move(part));
    }
  }
  return found;
}

}  // namespace tickwire::detail
