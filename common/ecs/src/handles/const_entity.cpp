#include <algorithm>
#include <ostream>

#include "storage/storage.hpp"
#include "tickwire/entity.hpp"

namespace tickwire {

using detail::ComponentType;
using detail::EdgeKind;
using detail::EdgeLabel;
using detail::Edges;
using detail::no_entity;
using detail::Storage;

namespace {

/// The edge to `target` from the nearest of an entity and its ancestors that has one.
const detail::ValueBox* nearest_edge(const Edges& edges, const EdgeLabel* label,
                                     std::uint32_t index, std::uint32_t target) {
  for (; label != nullptr && index != no_entity; index = edges.parent(index)) {
    if (const detail::ValueBox* found = edges.find(*label, index, target)) return found;
  }
  return nullptr;
}

}  // namespace

const Registry& ConstEntity::registry() const {
  if (core_ == nullptr) Storage::throw_dead(id_);
  return core_->registry();
}

const Key& ConstEntity::uid() const { return Storage::of(living()).uid(id_.index()); }

std::string ConstEntity::to_string() const {
  return core_ == nullptr ? "no entity" : Storage::of(*core_).describe(id_);
}

std::ostream& operator<<(std::ostream& out, const ConstEntity& entity) {
  return out << entity.to_string();
}

const void* ConstEntity::inherit(const detail::Core* core, EntityId id, const detail::Pool& pool) {
  return Storage::of(*core).inherit(id.index(), pool);
}

const void* ConstEntity::read(const ComponentType& type, const Key& name, bool inherited) const {
  if (!alive()) return nullptr;
  const detail::Pool* pool =
      name.empty() ? core_->unnamed_pool(type) : Storage::of(*core_).find_pool(type, name);
  if (pool == nullptr) return nullptr;
  const void* own = pool->find(id_.index());
  return own == nullptr && inherited ? inherit(core_, id_, *pool) : own;
}

void ConstEntity::missing(ConstEntity entity, const ComponentType& type, const Key* name) {
  const Key key = name != nullptr ? *name : Key();
  const std::string what = detail::component_text(type, key);
  if (!entity.alive()) {
    throw Error("cannot get component " + what + ": " + entity.to_string() + " is not alive");
  }
  if (entity.read(type, key, true) != nullptr) {
    throw Error(entity.to_string() + " only inherits component " + what +
                "; read it with get<const T>(), or set() one of its own");
  }
  const std::string_view why = Storage::of(*entity.core_).why_absent(type, key);
  throw Error(entity.to_string() + " has no component " + what + "; " +
              std::string(why.empty() ? "use try_get if it may be missing" : why));
}

std::vector<ComponentInfo> ConstEntity::components() const {
  std::vector<detail::Pool*> pools;
  Storage::of(living()).pools_of(id_.index(), pools);
  std::sort(pools.begin(), pools.end(), detail::pool_before);
  std::vector<ComponentInfo> list;
  list.reserve(pools.size());
  for (const detail::Pool* pool : pools) list.push_back({pool->type().name, pool->name()});
  return list;
}

bool ConstEntity::has_tag(const Key& tag) const {
  if (!alive()) return false;
  const Edges& edges = Storage::of(*core_).edges();
  const EdgeLabel* label = edges.find_label(EdgeKind::tag, nullptr, tag);
  return nearest_edge(edges, label, id_.index(), no_entity) != nullptr;
}

bool ConstEntity::owns_tag(const Key& tag) const {
  if (!alive()) return false;
  const EdgeLabel* label = Storage::of(*core_).edges().find_label(EdgeKind::tag, nullptr, tag);
  return label != nullptr && label->origins.contains(id_.index());
}

std::vector<Key> ConstEntity::tags() const {
  std::vector<Key> list;
  for (const auto& edge : Storage::of(living()).edges().sorted(id_.index(), false, EdgeKind::tag)) {
    list.push_back(edge.label->key);
  }
  return list;
}

bool ConstEntity::has_relation(const Key& tag, EntityId target) const {
  if (!alive() || !core_->alive(target)) return false;
  const Edges& edges = Storage::of(*core_).edges();
  const EdgeLabel* label = edges.find_label(EdgeKind::relation, nullptr, tag);
  return nearest_edge(edges, label, id_.index(), target.index()) != nullptr;
}

std::optional<ConstEntity> ConstEntity::target(const Key& tag) const {
  const Edges& edges = Storage::of(living()).edges();
  const EdgeLabel* label = edges.find_label(EdgeKind::relation, nullptr, tag);
  std::optional<ConstEntity> found;
  for (std::uint32_t at = id_.index(); label != nullptr && !found && at != no_entity;
       at = edges.parent(at)) {
    edges.any_end(*label, at, false, [&](std::uint32_t other) {
      if (found) {
        throw Error(to_string() + " has several targets of relation " + tag.to_string() +
                    "; use targets()");
      }
      found.emplace(*core_, core_->id_at(other));
      return false;
    });
  }
  return found;
}

std::vector<ConstEntity> ConstEntity::ends(const ComponentType* type, const Key& key,
                                           bool reversed) const {
  const Edges& edges = Storage::of(living()).edges();
  const EdgeLabel* label =
      edges.find_label(type != nullptr ? EdgeKind::link : EdgeKind::relation, type, key);
  if (label == nullptr) return {};
  std::vector<std::uint32_t> indices;
  edges.append_ends(*label, id_.index(), reversed, indices);
  if (!reversed && edges.parent(id_.index()) != no_entity) {
    for (std::uint32_t at = id_.index(); (at = edges.parent(at)) != no_entity;) {
      edges.append_ends(*label, at, false, indices);
    }
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  }
  std::vector<ConstEntity> list;
  list.reserve(indices.size());
  for (const std::uint32_t index : indices) list.emplace_back(*core_, core_->id_at(index));
  return list;
}

std::vector<ConstEntity> ConstEntity::targets(const Key& tag) const {
  return ends(nullptr, tag, false);
}

std::vector<ConstEntity> ConstEntity::origins(const Key& tag) const {
  return ends(nullptr, tag, true);
}

std::vector<RelationInfo> ConstEntity::relations() const {
  const Edges& edges = Storage::of(living()).edges();
  std::vector<RelationInfo> list;
  for (const detail::Edge& edge : edges.sorted(id_.index(), false, EdgeKind::relation)) {
    list.push_back({edge.label->key, core_->id_at(edge.other)});
  }
  return list;
}

const void* ConstEntity::read_link(const ComponentType& type, const Key& name,
                                   EntityId target) const {
  if (!alive() || !core_->alive(target)) return nullptr;
  const Edges& edges = Storage::of(*core_).edges();
  const EdgeLabel* label = edges.find_label(EdgeKind::link, &type, name);
  const detail::ValueBox* found = nearest_edge(edges, label, id_.index(), target.index());
  return found == nullptr ? nullptr : found->get();
}

void ConstEntity::missing_link(const ComponentType& type, const Key& name, EntityId target) const {
  const std::string what = "link " + detail::component_text(type, name) + " to " +
                           Storage::of(living()).describe(target);
  if (read_link(type, name, target) != nullptr) {
    throw Error(to_string() + " only inherits its " + what + "; read it with get_link<const T>()");
  }
  throw Error(to_string() + " has no " + what + "; use try_get_link if it may be missing");
}

std::ostream& operator<<(std::ostream& out, EntityId id) { return out << id.value(); }

}  // namespace tickwire
