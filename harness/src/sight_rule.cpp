#include "sight_rule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

SightRule::SightRule(const Registry& registry, const LocalSchema& schema, PlayerId player,
                     Sight sight)
    : registry_(registry), schema_(schema), player_(player), sight_(std::move(sight)) {
  for (const LocalType& type : schema_.types()) {
    if (!sight_.cell_size || !schema_.wire().types()[type.number].position) continue;
    positions_.emplace_back(&type, Encoder(schema_, type.number));
  }
  if (!schema_.server_only_relation(is_a)) find_prefabs();
  for (const EntityId id : sight_.viewpoints) {
    if (const auto place = place_of(id)) viewpoints_.push_back(*place);
  }
}

void SightRule::find_prefabs() {
  for (const EntityId id : Access::entities(registry_)) {
    auto prefab = registry_.get(id).target(is_a);
    if (!prefab) continue;
    prefabs_.insert(prefab->id());
    if (!is_in_audience_of(registry_.get(id))) continue;
    while (prefab && needed_prefabs_.insert(prefab->id()).second) prefab = prefab->target(is_a);
  }
}

bool SightRule::sees_team(Team team) const { return std::ranges::count(sight_.teams, team) != 0; }

bool SightRule::owns(ConstEntity entity) const {
  const auto* owner = entity.try_get<Owner>();
  return owner != nullptr && (owner->player == player_ || (owner->team && sees_team(*owner->team)));
}

std::optional<ConstEntity> SightRule::parent_of(ConstEntity entity) const {
  for (const Key& tag : sight_.follows) {
    std::map<std::uint32_t, EntityId> by_index;
    for (const auto& [own_tag, target] : entity.relations()) {
      if (own_tag == tag) by_index[target.index()] = target;
    }
    if (!by_index.empty()) return registry_.get(by_index.begin()->second);
  }
  return std::nullopt;
}

bool SightRule::is_in_audience_of(ConstEntity entity) const {
  for (std::set<EntityId> passed; !entity.owns<Audience>();) {
    const std::optional<ConstEntity> parent = parent_of(entity);
    if (!parent) break;
    if (owns(entity)) return true;
    if (!passed.insert(entity.id()).second) return false;
    entity = *parent;
  }
  const auto* audience = entity.try_get<Audience>();
  return audience == nullptr || owns(entity) ||
         std::ranges::count(audience->players, player_) != 0 ||
         std::ranges::any_of(audience->teams, [this](Team team) { return sees_team(team); });
}

// As a client would have it, so rounded to its precision.
std::optional<SightRule::Place> SightRule::own_place_of(EntityId id) const {
  for (const auto& [type, encoder] : positions_) {
    const Pool* pool = Access::find_pool(registry_, *type->type);
    const void* object = pool != nullptr && registry_.find(id) ? pool->find(id.index()) : nullptr;
    if (object == nullptr) continue;
    std::array<std::int64_t, max_lanes> row{};
    encoder.read_lanes(&object, 1, row.data());
    const WireType& wire = schema_.wire().types()[type->number];
    const auto [x, y] = wire.position.value();
    const Place place{wire.lanes[x].to_double(row[x]), wire.lanes[y].to_double(row[y])};
    return std::isnan(place.x) || std::isnan(place.y) ? std::nullopt : std::optional(place);
  }
  return std::nullopt;
}

std::optional<SightRule::Place> SightRule::place_of(EntityId id) const {
  std::optional<Place> place = own_place_of(id);
  if (!registry_.find(id)) return place;
  std::set<EntityId> passed{id};
  bool below_prefab = false;
  for (auto parent = parent_of(registry_.get(id)); parent; parent = parent_of(*parent)) {
    if (!passed.insert(parent->id()).second) return own_place_of(id);
    below_prefab = below_prefab || prefabs_.contains(parent->id());
    if (const auto above = own_place_of(parent->id()); above && !below_prefab) place = above;
  }
  return place;
}

SightRule::Verdict SightRule::by_distance(Place place) const {
  const double cell = sight_.cell_size.value();
  // All that lies beyond the grid's last cell shares that one.
  const auto on_grid = [edge = cell * 0x1p30](double at) { return std::clamp(at, -edge, edge); };
  Verdict verdict = Verdict::hidden;
  for (const Place& from : viewpoints_) {
    if (std::isfinite(from.x + from.y) && std::abs(place.x - from.x) <= sight_.radius &&
        std::abs(place.y - from.y) <= sight_.radius) {
      return Verdict::shown;
    }
    const double distance = std::max(std::abs(on_grid(place.x) - on_grid(from.x)),
                                     std::abs(on_grid(place.y) - on_grid(from.y)));
    if (distance <= sight_.radius + 1.25 * cell) verdict = Verdict::either;
  }
  return verdict;
}

bool SightRule::may_be_old(ConstEntity entity, std::uint64_t tick) const {
  if (tick % sight_.far_period == 0 || entity.id() == sight_.entity) return false;
  const auto place = prefabs_.contains(entity.id()) ? std::nullopt : place_of(entity.id());
  return place && std::ranges::none_of(viewpoints_, [&](const Place& from) {
           return std::abs(place->x - from.x) <= sight_.near_radius &&
                  std::abs(place->y - from.y) <= sight_.near_radius;
         });
}

SightRule::Verdict SightRule::verdict(ConstEntity entity) const {
  if (!is_in_audience_of(entity) && !needed_prefabs_.contains(entity.id())) return Verdict::hidden;
  const auto place = prefabs_.contains(entity.id()) ? std::nullopt : place_of(entity.id());
  return place ? by_distance(*place) : Verdict::shown;
}

}  // namespace tickwire::detail
