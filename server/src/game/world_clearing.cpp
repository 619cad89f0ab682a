#include "game/world_clearing.hpp"

#include <set>

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {
namespace {

std::set<EntityId> entities_that_stay(const Registry& registry,
                                      const std::map<PlayerId, PlayerState>& players) {
  std::set<EntityId> staying;
  const auto add_with_prefabs = [&](EntityId id) {
    auto entity = registry.find(id);
    while (entity && staying.insert(entity->id()).second) entity = entity->target(is_a);
  };
  add_with_prefabs(EntityId::global());
  for (const auto& [id, player] : players) add_with_prefabs(player.entity);
  return staying;
}

}  // namespace

std::exception_ptr clear_world(Registry& registry, std::map<PlayerId, PlayerState>& players) {
  std::exception_ptr failure;
  const auto guarded = [&](const auto& change) {
    try {
      change();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  const auto is_dead = [&](EntityId id) { return !registry.find(id); };
  const std::vector<EntityId> all = Access::entities(registry);
  const std::set<EntityId> staying = entities_that_stay(registry, players);
  // First, or a cascade would take a player along with the ship that it is in.
  for (const EntityId id : staying) {
    if (is_dead(id)) continue;
    for (const RelationInfo& relation : registry.get(id).relations()) {
      if (staying.contains(relation.target) || is_dead(id)) continue;
      guarded([&] { registry.get(id).remove_relation(relation.tag, relation.target); });
    }
  }
  for (const EntityId id : all) {
    if (!staying.contains(id) && !is_dead(id)) guarded([&] { registry.get(id).destroy(); });
  }

  for (auto& entry : players) {
    PlayerState& player = entry.second;
    if (is_dead(player.entity)) {
      guarded([&] { player.entity = registry.create(owned_by(entry.first)).id(); });
    }
    if (player.viewpoints && std::erase_if(*player.viewpoints, is_dead) > 0 &&
        player.viewpoints->empty()) {
      player.viewpoints.reset();
    }
  }
  return failure;
}

}  // namespace tickwire::detail
