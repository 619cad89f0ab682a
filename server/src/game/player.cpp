#include "tickwire/player.hpp"

#include <algorithm>
#include <limits>

#include "game/game.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire {

Room& Player::room() const { return game_->room_; }
bool Player::present() const { return game_->players_.contains(id_); }
bool Player::connected() const { return !game_->player(id_).dropped_at; }
const std::string& Player::name() const { return game_->player(id_).name; }

Entity Player::entity() const {
  return {detail::Access::core(game_->registry_), game_->player(id_).entity};
}

void Player::set_entity(EntityId id) const {
  const Entity entity = game_->registry_.get(id);
  if (id == EntityId::global()) throw Error("the global entity cannot be a player's own");
  game_->changing_player(id_).entity = id;
  const auto* owner = entity.try_get<const Owner>();
  entity.set(Owner{owner != nullptr ? owner->team : std::nullopt, id_});
}

void Player::sees(Team team, bool yes) const {
  std::vector<Team>& teams = game_->changing_player(id_).teams;
  std::erase(teams, team);
  if (yes) teams.insert(std::ranges::lower_bound(teams, team), team);
}

const std::vector<Team>& Player::teams() const { return game_->player(id_).teams; }

void Player::set_viewpoints(std::vector<EntityId> entities) const {
  game_->changing_player(id_).viewpoints = std::move(entities);
}

void Player::set_view_radius(double radius) const {
  if (!(radius >= 0)) throw Error("a view radius must be 0 or more");
  game_->changing_player(id_).view_radius = radius;
}

void Player::set_budget(std::size_t bytes_per_second) const {
  // So that a negative number, which arrives here as a huge one, is not taken for no limit.
  if (bytes_per_second > std::numeric_limits<std::size_t>::max() / 2) {
    throw Error("a budget must be 0, for none, or a positive number of bytes a second");
  }
  game_->changing_player(id_).budget = bytes_per_second;
}

std::chrono::milliseconds Player::lag() const { return game_->link_of(id_).lag; }
std::chrono::milliseconds Player::round_trip_time() const { return game_->link_of(id_).round_trip; }
std::uint32_t Player::stride() const { return game_->link_of(id_).stride; }

void Player::send_erased(const detail::ComponentType& type, const void* event) const {
  game_->player(id_);
  const Audience audience = visible_to(id_);
  game_->room_.send_erased(type, event, &audience, nullptr);
}

void Player::reject(std::string_view reason) const {
  if (game_->answering_ == nullptr || game_->answering_player_ != id_) {
    throw Error("reject works only inside the handler of that player's command or join");
  }
  game_->answering_->rejection = reason;
}

void Player::kick(std::string_view reason) const {
  game_->changing_player(id_).kicked = reason;
  game_->may_have_leavers_ = true;
  game_->first_kicked_ = std::min(game_->first_kicked_, id_);
}

}  // namespace tickwire
