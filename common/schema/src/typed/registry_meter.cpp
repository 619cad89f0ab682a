#include "schema/typed/registry_meter.hpp"

#include "tickwire/detail/footprint.hpp"

#include "schema/typed/number_column.hpp"
#include "typed/object_reader.hpp"

namespace tickwire::detail {

RegistryMeter::RegistryMeter(Registry& registry, LocalSchema schema, MemoryLimit limit)
    : registry_(registry),
      schema_(std::move(schema)),
      storage_(limit, "the registry"),
      owned_(limit, "what the registry's components hold") {}

Entity RegistryMeter::create(EntityId id, const Key& uid) {
  if (id.index() >= limit().indices() && id.index() < Access::max_entities) {
    limit().refuse("the index of entity " + std::to_string(id.value()));
  }
  return Access::create(registry_, id, uid);
}

void RegistryMeter::set(EntityId id, Pool& pool, void* value, std::size_t owned) {
  const std::size_t held = pool.size();
  Access::set(registry_, id, pool, value);
  // At worst it takes a new pool, a page, and a table of pages that reaches its index.
  const std::size_t place =
      sizeof(Pool) + pool_page_footprint + id.index() / 64 + 4 * pool.type().size;
  charge(pool.size() == held ? 0 : place, owned);
}

void RegistryMeter::set_link(EntityId origin, const ComponentType& type, const Key& name,
                             EntityId target, void* value, std::size_t owned) {
  Access::set_link(registry_, origin, type, name, target, value);
  charge(4 * edge_footprint + type.size, owned);
}

void RegistryMeter::note_edge() { charge(4 * edge_footprint, 0); }

void RegistryMeter::charge(std::size_t storage, std::size_t owned) {
  storage_.charge(storage, [this] { return footprint(registry_); });
  owned_.charge(owned, [this] { return owned_by_components(); });
}

std::size_t RegistryMeter::owned_by_components() const {
  const auto info_of = [this](const ComponentType& type) {
    const LocalType* local = type.trivial ? nullptr : schema_.find(TypeKind::component, type);
    return local != nullptr ? local->info : nullptr;
  };
  std::size_t bytes = 0;
  for (const Pool* pool : Access::pools(registry_)) {
    const TypeInfo* info = info_of(pool->type());
    if (info == nullptr) continue;
    for (const std::uint32_t index : pool->entities()) {
      if (index != Pool::none) bytes += owned_bytes(*info, pool->find(index));
    }
  }
  for (const EntityId id : Access::entities(registry_)) {
    if (!Access::has_edges(registry_, id)) continue;
    for (const LinkView& link : Access::links(registry_, id)) {
      if (const TypeInfo* info = info_of(link.type)) bytes += owned_bytes(*info, link.value);
    }
  }
  return bytes;
}

std::size_t owned_bytes(const TypeInfo& type, const void* object) {
  if (type.cpp->trivial) return 0;
  if (type.kind == ValueKind::string) return static_cast<const std::string*>(object)->size();
  std::size_t bytes = 0;
  if (type.kind == ValueKind::structure) {
    for (const FieldInfo& field : type.fields) {
      bytes += owned_bytes(field.type(), byte_offset(object, field.offset));
    }
  } else if (type.kind == ValueKind::array) {
    for (std::size_t i = 0; i < type.length; ++i) {
      bytes += owned_bytes(type.item(), byte_offset(object, i * type.item().cpp->size));
    }
  } else {
    type.read(object, [&](const void* item, const void* key, std::size_t index) {
      const TypeInfo& inner = type.item ? type.item() : type.fields[index].type();
      bytes += item_footprint(type) + owned_bytes(inner, item);
      if (key != nullptr) bytes += owned_bytes(type.key(), key);
    });
  }
  return bytes;
}

}  // namespace tickwire::detail
