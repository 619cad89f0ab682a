#include "tickwire/history.hpp"

#include "game/game.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

Rewinder::Rewinder(Room& room, const ComponentType& type, std::chrono::duration<double> limit)
    : game_(room.game_) {
  if (game_->set_up_) throw Error("a History must be made in the set-up function");
  if (!(limit.count() > 0 && limit.count() <= 10)) {
    throw Error("a History needs a limit of more than 0 and up to 10 seconds");
  }
  past_ = &game_->pasts_.emplace_back(game_->client_types(), game_->posted_types(), type,
                                      game_->tick_rate(), limit.count());
}

void Rewinder::visit(Player player, std::optional<EntityId> only,
                     const std::function<void(Entity, const void*)>& fn) const {
  const EntityId own = game_->player(player).entity;
  game_->require_writable();
  Registry& registry = game_->registry_;
  const Pool& pool = Access::pool(registry, past_->type());
  past_->visit(player, game_->seen_by(player), only, [&](EntityId id, const void* was) {
    const auto entity = registry.find(id);
    if (!entity) return;
    if (id != own && !game_->controls_.predicts(player, id)) return fn(*entity, was);
    // A copy, since `fn` may change the registry.
    if (const void* now = pool.find(id.index()))
      fn(*entity, ErasedObject(past_->type(), now).get());
  });
}

}  // namespace tickwire::detail
