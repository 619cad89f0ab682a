#include "replication/send/visibility.hpp"

#include <array>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

Visibility::Visibility(const Registry& registry, const LocalSchema& schema, bool has_grid)
    : registry_(registry),
      schema_(schema),
      instances_need_prefabs_(!schema.server_only_relation(is_a)) {
  for (const LocalType& type : schema_.types()) {
    const WireType& wire = schema_.wire().types()[type.number];
    if (has_grid && wire.position) {
      position_types_.push_back({type.type, &wire, Encoder(schema_, type.number)});
    }
  }
}

std::optional<Point> Visibility::position(EntityId id) const {
  if (!registry_.find(id)) return std::nullopt;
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

Exposure Visibility::exposure(EntityId id) const {
  Exposure exposure;
  const bool is_prefab = instances_need_prefabs_ && Access::has_instances(registry_, id);
  const ConstEntity entity = registry_.get(id);
  if (const auto* audience = entity.try_get<Audience>()) {
    exposure.key.add(*audience);
    if (const auto* owner = entity.try_get<Owner>()) exposure.key.add(*owner);
    exposure.follows_heirs = is_prefab;
  } else {
    exposure.key.add(everyone);
  }
  if (!is_prefab) exposure.position = position(id);
  return exposure;
}

}  // namespace tickwire::detail
