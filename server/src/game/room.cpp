#include "tickwire/room.hpp"

#include <cmath>

#include "game/game.hpp"
#include "replication/state/sampling.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire {

using detail::TypeKind;

Systems& Room::systems() {
  game_->require_writable();
  return game_->systems_;
}

const std::string& Room::name() const { return game_->name_; }

std::vector<Player> Room::players() const {
  std::vector<Player> players;
  players.reserve(game_->players_.size());
  for (const auto& entry : game_->players_) players.emplace_back(*game_, entry.first);
  return players;
}

std::optional<Player> Room::find(PlayerId id) const {
  return game_->players_.contains(id) ? std::optional(Player(*game_, id)) : std::nullopt;
}

void Room::require_setting(std::string_view name) const {
  if (game_->settings_.values().contains(std::string(name))) return;
  throw Error("setting " + detail::quote(name) + " has not been declared, with a default");
}

std::int64_t Room::integer_setting(std::string_view name, std::int64_t fallback, std::int64_t low,
                                   std::int64_t high) {
  return game_->settings_.integer(name, fallback, low, high);
}

double Room::setting(std::string_view name, double fallback, double low, double high) {
  return game_->settings_.real(name, fallback, low, high);
}

bool Room::flag_setting(std::string_view name, bool fallback) {
  return game_->settings_.flag(name, fallback);
}

std::string Room::setting(std::string_view name, std::string_view fallback,
                          std::initializer_list<std::string_view> choices) {
  return game_->settings_.text(name, fallback, choices);
}

Room& Room::use_grid(double view_radius, std::optional<double> cell_size) {
  if (game_->set_up_) throw Error("use_grid must be called in the set-up function");
  const double size = cell_size.value_or(view_radius);
  if (!std::isfinite(view_radius + size) || view_radius < 0 || size <= 0) {
    throw Error("use_grid needs a view radius and a cell size that are positive and finite");
  }
  game_->visibility_rules_.grid.emplace(size);
  game_->view_radius_ = view_radius;
  return *this;
}

Room& Room::set_far_rate(double near_radius, double per_second) {
  if (game_->set_up_ || !game_->visibility_rules_.grid) {
    throw Error("set_far_rate must be called in the set-up function, after use_grid");
  }
  if (!std::isfinite(near_radius + per_second) || near_radius < 0 || per_second <= 0) {
    throw Error("set_far_rate needs a radius of 0 or more and a positive rate, both finite");
  }
  game_->near_radius_ = near_radius;
  game_->far_period_ = detail::sampling_period(per_second, game_->tick_rate_);
  return *this;
}

Room& Room::visibility_follows(const Key& relation) {
  if (game_->set_up_) throw Error("visibility_follows must be called in the set-up function");
  if (relation.empty() || relation == is_a) {
    throw Error(
        "visibility_follows needs the tag of a relation other than IsA, through which "
        "instances already inherit their audience");
  }
  game_->visibility_rules_.follows.push_back(relation);
  return *this;
}

Room& Room::set_grace_period(std::uint64_t ticks) {
  game_->require_writable();
  game_->grace_ticks_ = ticks;
  return *this;
}

Room& Room::on_start(std::function<void()> fn) {
  game_->on_start_.push_back(std::move(fn));
  return *this;
}

Room& Room::on_restore(std::function<void()> fn) {
  game_->on_restore_.push_back(std::move(fn));
  return *this;
}

Room& Room::on_save(std::function<void()> fn) {
  game_->on_save_.push_back(std::move(fn));
  return *this;
}

Room& Room::on_leave(std::function<void(Player)> fn) {
  game_->on_leave_.push_back(std::move(fn));
  return *this;
}

Room& Room::on_drop(std::function<void(Player)> fn) {
  game_->on_drop_.push_back(std::move(fn));
  return *this;
}

Room& Room::on_resume(std::function<void(Player)> fn) {
  game_->on_resume_.push_back(std::move(fn));
  return *this;
}

void Room::handle(TypeKind kind, const detail::ComponentType* type, Handler handler) {
  auto& types = kind == TypeKind::input ? game_->posted_ : game_->client_;
  const auto number =
      type != nullptr ? std::optional(types.local.require(kind, *type).number) : std::nullopt;
  if (kind == TypeKind::command && game_->controls_.is_input(number.value())) {
    throw Error("command " + detail::quote(types.local.wire().types()[*number].name) +
                " is sent each tick, so it has no handler; a system reads it as an Input<T>");
  }
  if (kind == TypeKind::join) {
    game_->on_join_.push_back({number, std::move(handler)});
  } else {
    types.entries[*number].handlers.push_back(std::move(handler));
  }
}

void Room::post_erased(const detail::ComponentType& type, const void* input) {
  const detail::TypeNumber number = game_->posted_.local.require(TypeKind::input, type).number;
  std::string value;
  game_->posted_.entries[number].encoder.encode(input, value);
  const std::scoped_lock lock(game_->posted_mutex_);
  game_->waiting_posts_.push_back({number, std::move(value)});
}

void Room::send_erased(const detail::ComponentType& type, const void* event,
                       const Audience* audience, const EntityId* seen) {
  game_->require_writable();
  const detail::TypeNumber number = game_->client_.local.require(TypeKind::event, type).number;
  detail::SentEvent sent{{number, {}}};
  game_->client_.entries[number].encoder.encode(event, sent.value.bytes);
  if (seen != nullptr) {
    sent.seen = *seen;
    sent.exposure = game_->exposure_of(*seen);
  } else if (audience != nullptr) {
    sent.exposure.emplace().key.add(*audience);
  } else {
    sent.exposure.emplace().key.add(detail::everyone);
  }
  game_->new_events_.push_back(std::move(sent));
}

void Room::reset_world() { game_->reset_world(); }

void Room::finish(std::string_view result) {
  game_->require_writable();
  if (!game_->result_) game_->result_ = result;
}

const std::optional<std::string>& Room::result() const { return game_->result_; }

}  // namespace tickwire
