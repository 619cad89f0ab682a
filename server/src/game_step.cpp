// One tick of a game.
#include <algorithm>

#include "erased_object.hpp"
#include "game.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {
namespace {

constexpr std::size_t longest_reason = 1024;

std::string thrown_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

// By number, since a handler may add another.
template <class Handler, class Call>
void for_each_handler(const std::deque<Handler>& handlers, const Call& call) {
  for (std::size_t i = 0, count = handlers.size(); i < count; ++i) call(handlers[i]);
}

}  // namespace

void Game::take_posted(v1::Inputs& inputs) {
  const std::scoped_lock lock(posted_mutex_);
  for (auto& [type, value] : waiting_posts_) {
    v1::Value* posted = inputs.add_inputs()->mutable_posted();
    posted->set_type(type);
    posted->set_value(std::move(value));
  }
  waiting_posts_.clear();
}

void Game::step(v1::Inputs& inputs) {
  inputs.set_tick(++room_.tick_);
  try {
    for (v1::Input& input : *inputs.mutable_inputs()) apply(input);
    Access::run(systems_, registry_, &room_);
    remove_players_due();
    events_.swap(new_events_);
    new_events_.clear();
  } catch (...) {
    throw Error("tick " + std::to_string(room_.tick_) + ": " + thrown_text());
  }
}

void Game::apply(v1::Input& input) {
  const PlayerId from{input.player()};
  if (input.has_join()) {
    join(input);
  } else if (input.has_presence()) {
    change_presence(input);
  } else if (input.has_posted()) {
    answer(input, [&] { call_handlers(posted_, input.posted(), from); });
  } else if (input.command().has_value()) {
    answer(input, [&] {
      if (player(from).kicked) return input.set_rejection("the player was removed from the room");
      call_handlers(client_, input.command().value(), from);
    });
  }
}

// Any exception but a Rejection is a fault of the game, and its text may tell of hidden state.
void Game::answer(v1::Input& input, const std::function<void()>& handler) {
  input.clear_rejection();
  input.clear_error();
  if (result_) return input.set_rejection("the game is over");
  answering_ = &input;
  try {
    handler();
  } catch (const Rejection& rejection) {
    input.set_rejection(rejection.what());
  } catch (...) {
    input.set_error(thrown_text().substr(0, longest_reason));
    input.set_rejection("the game failed to handle it");
  }
  answering_ = nullptr;
  if (input.rejection().size() > longest_reason) input.mutable_rejection()->resize(longest_reason);
}

void Game::call_handlers(Types& types, const v1::Value& value, PlayerId from) {
  const Types::Entry& entry = types.entries.at(value.type());
  if (entry.handlers.empty()) {
    return answering_->set_rejection("the game has no handler for " +
                                     types.local.wire().types()[value.type()].name);
  }
  ErasedObject object(*types.local.types()[value.type()].type);
  entry.decoder.decode(value.value(), object.get());
  for_each_handler(entry.handlers, [&](const auto& handler) {
    if (!answering_->has_rejection()) handler(Player(*this, from), object.get());
  });
}

void Game::join(v1::Input& input) {
  const PlayerId id{input.player()};
  last_player_ = std::max(last_player_, input.player());
  players_[id].name = input.join().name();
  const bool too_late = result_.has_value();
  answer(input, [&] {
    const EntityId entity = registry_.create(owned_by(id)).id();
    player(id).entity = entity;
    for_each_handler(on_join_, [&](const JoinHandler& handler) {
      if (input.has_rejection()) return;
      if (!handler.type) return handler.call(Player(*this, id), nullptr);
      ErasedObject data(*client_.local.types()[*handler.type].type);
      if (input.join().has_data()) {
        client_.entries[*handler.type].decoder.decode(input.join().data(), data.get());
      }
      handler.call(Player(*this, id), data.get());
    });
  });
  if (!input.has_rejection()) return;
  remove_player(id, CloseCode::refused, input.rejection());
  if (too_late) departures_.back() = {id, CloseCode::finished, *result_};
}

void Game::change_presence(const v1::Input& input) {
  const PlayerId id{input.player()};
  if (!players_.contains(id)) return;
  if (input.presence() == v1::Input::PRESENCE_LEFT) {
    return remove_player(id, CloseCode::left, "the player left");
  }
  const bool dropped = input.presence() == v1::Input::PRESENCE_DROPPED;
  if (player(id).dropped_at.has_value() == dropped) return;
  player(id).dropped_at = dropped ? std::optional(room_.tick_) : std::nullopt;
  for_each_handler(dropped ? on_drop_ : on_resume_,
                   [&](const auto& handler) { handler(Player(*this, id)); });
}

void Game::remove_player(PlayerId id, CloseCode code, std::string reason) {
  if (code != CloseCode::refused) {
    for_each_handler(on_leave_, [&](const auto& handler) { handler(Player(*this, id)); });
  }
  if (const auto entity = registry_.find(player(id).entity)) entity->destroy();
  players_.erase(id);
  departures_.push_back({id, code, std::move(reason)});
}

void Game::remove_players_due() {
  const auto is_due = [this](const auto& entry) {
    const PlayerState& state = entry.second;
    return state.kicked || (state.dropped_at && room_.tick_ - *state.dropped_at >= grace_ticks_);
  };
  // From the start each time, because a leaving player's handler may kick another.
  for (auto due = std::ranges::find_if(players_, is_due); due != players_.end();
       due = std::ranges::find_if(players_, is_due)) {
    const auto& kicked = due->second.kicked;
    remove_player(due->first, kicked ? CloseCode::kicked : CloseCode::expired,
                  kicked.value_or("the player was away for longer than the grace period"));
  }
}

}  // namespace tickwire::detail
