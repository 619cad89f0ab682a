#include "replication/send/visibility.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

Visibility::Visibility(const Registry& registry, const LocalSchema& schema,
                       const VisibilityRules& rules)
    : registry_(registry),
      schema_(schema),
      follows_(rules.follows),
      instances_need_prefabs_(!schema.server_only_relation(is_a)) {
  for (const LocalType& type : schema_.types()) {
    const WireType& wire = schema_.wire().types()[type.number];
    if (rules.grid && wire.position) {
      position_types_.push_back({type.type, &wire, Encoder(schema_, type.number)});
    }
  }
}

std::optional<Point> Visibility::own_position(EntityId id) const {
  for (const auto& [type, wire, encoder] : position_types_) {
    const Pool* pool = Access::core(registry_).unnamed_pool(*type);
    const void* object = pool != nullptr ? pool->find(id.index()) : nullptr;
    if (object == nullptr) continue;
    std::array<std::int64_t, max_lanes> lanes;
    encoder.read_lanes(&object, 1, lanes.data());
    const auto [x, y] = *wire->position;
    return Point{wire->lanes[x].to_double(lanes[x]), wire->lanes[y].to_double(lanes[y])};
  }
  return std::nullopt;
}

bool Visibility::is_prefab(EntityId id) const {
  return instances_need_prefabs_ && Access::has_instances(registry_, id);
}

EntityId Visibility::parent(EntityId id) const {
  EntityId found;
  if (follows_.empty() || !Access::has_edges(registry_, id)) return found;
  for (auto tag = follows_.begin(); tag != follows_.end() && !found; ++tag) {
    for (const ConstEntity target : registry_.get(id).targets(*tag)) {
      if (found && found.index() < target.id().index()) continue;
      if (Access::owns_relation(registry_, id, *tag, target)) found = target;
    }
  }
  return found;
}

// A walk that is in a circle soon meets the entity that it passed halfway.
Visibility::Lineage Visibility::lineage(EntityId id) const {
  Lineage lineage;
  for (; id && !lineage.circular; id = parent(id)) {
    lineage.circular = !lineage.ids.empty() && id == lineage.ids[lineage.ids.size() / 2];
    lineage.ids.push_back(id);
  }
  return lineage;
}

GroupKey Visibility::audience(const Lineage& lineage) const {
  GroupKey key;
  for (const EntityId& id : lineage.ids) {
    const ConstEntity entity = registry_.get(id);
    const bool is_root = &id == &lineage.ids.back() && !lineage.circular;
    const Audience* audience =
        is_root || entity.owns<Audience>() ? entity.try_get<Audience>() : nullptr;
    if (is_root && audience == nullptr) return {.audience = {everyone}};
    if (const auto* owner = entity.try_get<Owner>()) key.add(*owner);
    if (audience == nullptr) continue;
    key.add(*audience);
    break;
  }
  return key;
}

void Visibility::find_anchor(const Lineage& lineage, Exposure& exposure) const {
  exposure.anchor = lineage.ids.front();
  exposure.position = own_position(exposure.anchor);
  for (std::size_t i = 1; i < lineage.ids.size() && !lineage.circular; ++i) {
    const EntityId ancestor = lineage.ids[i];
    if (is_prefab(ancestor)) return;
    const std::optional<Point> at = own_position(ancestor);
    if (!at || std::isnan(at->x) || std::isnan(at->y)) continue;
    exposure.anchor = ancestor;
    exposure.position = at;
  }
}

std::optional<Point> Visibility::position(EntityId id) const {
  Exposure exposure;
  if (registry_.find(id)) find_anchor(lineage(id), exposure);
  return exposure.position;
}

Exposure Visibility::exposure(EntityId id) const {
  const Lineage ancestors = lineage(id);
  Exposure exposure{audience(ancestors)};
  if (is_prefab(id)) {
    exposure.follows_heirs = !exposure.key.is_public();
  } else if (!position_types_.empty()) {
    find_anchor(ancestors, exposure);
  }
  return exposure;
}

}  // namespace tickwire::detail
