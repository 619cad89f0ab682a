#include "game/game.hpp"

#include <algorithm>
#include <cmath>

#include "admission/secrets.hpp"
#include "game/world_clearing.hpp"
#include "schema/typed/erased_object.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "tickwire/input.hpp"

namespace tickwire::detail {
namespace {

constexpr double default_grace_seconds = 30;
constexpr std::size_t longest_reason = 1024;

// By number, since a handler may add another.
template <class Handler, class Call>
void for_each_handler(const std::deque<Handler>& handlers, const Call& call) {
  for (std::size_t i = 0, count = handlers.size(); i < count; ++i) call(handlers[i]);
}

}  // namespace

double checked_tick_rate(double rate) {
  if (!(rate >= 0.001 && rate <= 100'000)) {
    throw OptionError("the tick rate must be from 0.001 to 100000 ticks a second");
  }
  return rate;
}

Schema with_room_types(Schema schema) {
  schema.component<Audience>("tickwire.Audience").server_only();
  schema.component<Owner>("tickwire.Owner").server_only();
  return schema;
}

Game::Types::Types(const Schema& schema, SchemaForm form) : local(schema, form) {
  for (const LocalType& type : local.types()) {
    entries.push_back(
        {Encoder(local, type.number), Decoder(local.wire(), type.number, local, type.number), {}});
  }
}

Game::Game(const Simulation& simulation, const RoomOptions& options, const GameState* saved)
    : schema_(with_room_types(simulation.schema)),
      client_(schema_, SchemaForm::client),
      posted_(schema_, SchemaForm::scene),
      name_(options.name),
      seed_(saved != nullptr ? saved->seed
            : options.seed   ? *options.seed
                             : new_random_number()),
      threads_(options.threads),
      settings_(options.settings, saved != nullptr ? saved->settings : Settings::Values()),
      tick_rate_(checked_tick_rate(options.tick_rate)),
      grace_ticks_(static_cast<std::uint64_t>(std::ceil(default_grace_seconds * tick_rate_))) {
  room_.registry_ = &registry_;
  room_.random_ = Random(seed_);
  room_.time_step_ = 1 / options.tick_rate;

  simulation.set_up(room_);
  settings_.seal();
  set_up_ = true;
}

void Game::begin(const std::deque<std::function<void()>>& handlers) {
  if (threads_ != 0) registry_.set_threads(threads_);
  // A copy, since a handler may add another.
  for (const auto& handler : std::deque(handlers)) handler();
  new_events_.clear();
  visibility_.emplace(registry_, client_.local, visibility_rules_);
  Access::pin(registry_);
}

void Game::reset_world() {
  require_writable();
  if (!visibility_) throw Error("reset_world needs a room that has started");
  if (std::exchange(resetting_, true))
    throw Error("reset_world cannot be called from within itself");
  const std::shared_ptr<void> done(nullptr, [this](void*) { resetting_ = false; });
  const std::exception_ptr failure = clear_world(registry_, players_);
  for_each_handler(on_start_, [](const auto& handler) { handler(); });
  if (failure) std::rethrow_exception(failure);
}

std::optional<std::string> Game::prepare_save() {
  try {
    for_each_handler(on_save_, [](const auto& handler) { handler(); });
    return std::nullopt;
  } catch (...) {
    return "on_save: " + thrown_text();
  }
}

void Game::start() { begin(on_start_); }

void Game::start_at(std::uint64_t tick) {
  room_.tick_ = tick;
  begin(on_restore_);
}

std::vector<std::string> Game::resume(const GameState& saved) {
  room_.random_ = Random(saved.random_state);
  last_player_ = saved.last_player;
  if (saved.result) result_ = saved.result;
  players_ = saved.players;
  std::vector<std::string> unknown;
  const std::vector<SystemInfo> systems = systems_.list();
  for (const auto& [name, enabled] : saved.systems) {
    if (std::ranges::find(systems, name, &SystemInfo::name) == systems.end()) {
      unknown.push_back(name);
    } else {
      systems_.enable(name, enabled);
    }
  }
  start_at(saved.tick);
  return unknown;
}

GameState Game::state() const {
  GameState state{room_.tick_,  seed_,   room_.random_.state(),
                  last_player_, result_, settings_.values(),
                  {},           players_};
  for (const SystemInfo& info : systems_.list())
    state.systems.emplace_back(info.name, info.enabled);
  return state;
}

double Game::view_radius(const PlayerState& player) const {
  return player.view_radius.value_or(view_radius_);
}

void Game::require_writable() const {
  if (!Access::core(registry_).frozen()) return;
  throw Error("a parallel system cannot use the room or a player that way; do it in Deferred::run");
}

PlayerState& Game::changing_player(PlayerId id) {
  require_writable();
  return const_cast<PlayerState&>(player(id));
}

const PlayerState& Game::player(PlayerId id) const {
  const auto found = players_.find(id);
  if (found == players_.end()) {
    throw Error("player " + std::to_string(static_cast<std::uint32_t>(id)) + " has left the room");
  }
  return found->second;
}

// What is asked between two steps is no part of the history.
LinkFigures Game::link_of(PlayerId id) {
  changing_player(id);
  if (!measure_link_) return links_[id];
  const LinkFigures link = measure_link_(id);
  if (stepping_ && std::exchange(links_[id], link) != link) step_.links[id] = link;
  return link;
}

std::optional<ViewTime> Game::seen_by(PlayerId id) const {
  return answering_ != nullptr && answering_player_ == id ? answering_seen_ : controls_.seen_by(id);
}

std::optional<Exposure> Game::exposure_of(EntityId id) const {
  if (!visibility_ || !registry_.find(id)) return std::nullopt;
  return visibility_->exposure(id);
}

void Game::take_posted(std::vector<GameInput>& inputs) {
  const std::scoped_lock lock(posted_mutex_);
  for (GameValue& value : waiting_posts_) {
    inputs.push_back({.kind = GameInput::Kind::post, .value = std::move(value)});
  }
  waiting_posts_.clear();
}

const StepResult& Game::step(std::span<const GameInput> inputs, bool saving) {
  ++room_.tick_;
  step_.outcomes.clear();
  step_.departures.clear();
  step_.links.clear();
  step_.prepared_save = false;
  stepping_ = true;
  for (const GameInput& input : inputs) step_.outcomes.push_back({input.refusal, {}});
  try {
    for (std::size_t i = 0; i < inputs.size(); ++i) apply(inputs[i], step_.outcomes[i]);
    run_systems();
    remove_players_due();
    step_.prepared_save = saving && !on_save_.empty();
    step_.save_error = saving ? prepare_save() : std::nullopt;
    Access::report_refused_move(registry_);
  } catch (...) {
    throw Error("tick " + std::to_string(room_.tick_) + ": " + thrown_text());
  }
  stepping_ = false;
  step_.events.swap(new_events_);
  new_events_.clear();
  for (SentEvent& event : step_.events) {
    if (auto now = exposure_of(event.seen)) event.exposure = std::move(now);
  }
  return step_;
}

void Game::run_systems() {
  const tickwire::Step step{room_.time_step_, room_.tick_, registry_,
                            !std::exchange(has_stepped_, true)};
  controls_.hand_out(players_);
  Access::run(systems_, registry_, &room_, &step, &room_.random_);
  controls_.mark_entities();
}

void Game::apply(const GameInput& input, Outcome& outcome) {
  using Kind = GameInput::Kind;
  if (input.kind == Kind::join) return join(input, outcome);
  if (input.kind != Kind::command && input.kind != Kind::post) return change_presence(input);
  if (!input.value) return;
  answer(input, outcome, [&] {
    if (input.kind == Kind::command && player(input.player).kicked) {
      outcome.rejection = "the player was removed from the room";
    } else if (input.kind == Kind::command && controls_.is_input(input.value->type)) {
      controls_.take(input);
    } else {
      call_handlers(input.kind == Kind::post ? posted_ : client_, input, outcome);
    }
  });
}

// Any exception but a Rejection is a fault of the game, and its text may tell of hidden state.
void Game::answer(const GameInput& input, Outcome& outcome, const std::function<void()>& handler) {
  if (result_) {
    outcome.rejection = "the game is over";
    return;
  }
  answering_ = &outcome;
  answering_player_ = input.player;
  answering_seen_ = input.seen;
  try {
    handler();
  } catch (const Rejection& rejection) {
    outcome.rejection = rejection.what();
  } catch (...) {
    outcome = {"the game failed to handle it", thrown_text().substr(0, longest_reason)};
  }
  answering_ = nullptr;
  if (outcome.rejection) outcome.rejection = outcome.rejection->substr(0, longest_reason);
}

void Game::call_handlers(Types& types, const GameInput& input, Outcome& outcome) {
  const auto& [type, bytes] = *input.value;
  const Types::Entry& entry = types.entries.at(type);
  if (entry.handlers.empty()) {
    outcome.rejection = "the game has no handler for " + types.local.wire().types()[type].name;
    return;
  }
  ErasedObject object(*types.local.types()[type].type);
  entry.decoder.decode(bytes, object.get());
  for_each_handler(entry.handlers, [&](const auto& handler) {
    if (!outcome.rejection) handler(Player(*this, input.player), object.get());
  });
}

void Game::join(const GameInput& input, Outcome& outcome) {
  const PlayerId id = input.player;
  last_player_ = std::max(last_player_, static_cast<std::uint32_t>(id));
  players_[id].name = input.name;
  const bool too_late = result_.has_value();
  answer(input, outcome, [&] {
    const EntityId entity = registry_.create(owned_by(id)).id();
    changing_player(id).entity = entity;
    for_each_handler(on_join_, [&](const JoinHandler& handler) {
      if (outcome.rejection) return;
      if (!handler.type) return handler.call(Player(*this, id), nullptr);
      ErasedObject data(*client_.local.types()[*handler.type].type);
      if (input.value)
        client_.entries[*handler.type].decoder.decode(input.value->bytes, data.get());
      handler.call(Player(*this, id), data.get());
    });
  });
  if (!outcome.rejection) return;
  remove_player(id, CloseCode::refused, *outcome.rejection);
  if (too_late) step_.departures.back() = {id, CloseCode::finished, *result_};
}

void Game::change_presence(const GameInput& input) {
  const PlayerId id = input.player;
  if (!players_.contains(id)) return;
  if (input.kind == GameInput::Kind::leave) {
    return remove_player(id, CloseCode::left, "the player left");
  }
  const bool dropped = input.kind == GameInput::Kind::drop;
  if (player(id).dropped_at.has_value() == dropped) return;
  if (dropped) controls_.forget(id);
  may_have_leavers_ = true;
  changing_player(id).dropped_at = dropped ? std::optional(room_.tick_) : std::nullopt;
  for_each_handler(dropped ? on_drop_ : on_resume_,
                   [&](const auto& handler) { handler(Player(*this, id)); });
}

void Game::remove_player(PlayerId id, CloseCode code, std::string reason) {
  if (code != CloseCode::refused) {
    for_each_handler(on_leave_, [&](const auto& handler) { handler(Player(*this, id)); });
  }
  if (const auto entity = registry_.find(player(id).entity)) entity->destroy();
  players_.erase(id);
  links_.erase(id);
  controls_.forget(id);
  step_.departures.push_back({id, code, std::move(reason)});
}

void Game::remove_players_due() {
  if (!std::exchange(may_have_leavers_, false)) return;
  const auto is_due = [this](const auto& entry) {
    const PlayerState& state = entry.second;
    may_have_leavers_ = may_have_leavers_ || state.dropped_at;
    return state.kicked || (state.dropped_at && room_.tick_ - *state.dropped_at >= grace_ticks_);
  };
  for (auto due = std::ranges::find_if(players_, is_due); due != players_.end();) {
    const PlayerId id = due->first;
    const auto& kicked = due->second.kicked;
    const std::uint64_t grace_before = grace_ticks_;
    first_kicked_ = id;
    remove_player(id, kicked ? CloseCode::kicked : CloseCode::expired,
                  kicked.value_or("the player was away for longer than the grace period"));
    // Its handler may have made an earlier player due.
    const PlayerId from = grace_ticks_ == grace_before ? first_kicked_ : PlayerId();
    due = std::find_if(players_.lower_bound(from), players_.end(), is_due);
  }
}

}  // namespace tickwire::detail
