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

GroupKey Visibility::audience(ConstEntity entity, const GroupKey* above) const {
  const bool follows = above != nullptr && !entity.owns<Audience>();
  const Audience* own = follows ? nullptr : entity.try_get<Audience>();
  if (follows ? above->is_public() : own == nullptr) return {.audience = {everyone}};
  GroupKey key = follows ? *above : GroupKey();
  if (own != nullptr) key.add(*own);
  if (const auto* owner = entity.try_get<Owner>()) key.add(*owner);
  return key;
}

Exposure Visibility::follow(EntityId id, Ancestors* known) const {
  // Up to a root, to an ancestor that is known, or once round a circle. A walk that is in a circle
  // soon meets the entity that it passed halfway.
  boost::container::small_vector<EntityId, 4> line{id};
  std::optional<Exposure> above;
  bool circular = false;
  while (const EntityId next = above ? EntityId() : parent(line.back())) {
    circular = next == line[line.size() / 2];
    if (circular) {
      above.emplace();
    } else if (known != nullptr && known->contains(next)) {
      above = known->at(next);
    } else {
      line.push_back(next);
    }
  }
  for (;; line.pop_back()) {
    const EntityId next = line.back();
    Exposure own{audience(registry_.get(next), above ? &above->key : nullptr), {}, next};
    if (above && above->position) {
      own.position = above->position;
      own.anchor = above->anchor;
    } else {
      own.position = own_position(next);
    }
    if (line.size() == 1) return own;
    const std::optional<Point>& at = own.position;
    if (circular || is_prefab(next) || (at && (std::isnan(at->x) || std::isnan(at->y)))) {
      own.position.reset();
    }
    if (known != nullptr && !circular) known->emplace(next, own);
    above = std::move(own);
  }
}

std::optional<Point> Visibility::position(EntityId id) const {
  if (!registry_.find(id)) return std::nullopt;
  return parent(id) ? follow(id, nullptr).position : own_position(id);
}

Exposure Visibility::exposure(EntityId id, Ancestors* known) const {
  Exposure exposure = follow(id, known);
  if (!is_prefab(id)) return exposure;
  return {exposure.key, {}, {}, !exposure.key.is_public()};
}

}  // namespace tickwire::detail
