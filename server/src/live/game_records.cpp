#include "live/game_records.hpp"

#include <algorithm>
#include <set>

namespace tickwire::detail {
namespace {

// Seats, and the numbers of later players, rest on these.
void check_saved_players(const v1::SavedRoom& saved, const std::string& source) {
  const auto require = [&](bool holds, const char* problem) {
    if (!holds) throw Error(source + ": the save is corrupted: " + problem);
  };
  require(saved.last_player() < UINT32_MAX, "it has no player numbers left");
  // A new client names the run 0, and would pass for one that has been here.
  require(std::ranges::count(saved.continues(), 0U) == 0, "it continues a run that has no number");
  std::set<std::uint32_t> numbers;
  for (const v1::SavedPlayer& player : saved.players()) {
    require(player.id() != 0 && player.id() <= saved.last_player(),
            "a player has a number that was never given out");
    require(numbers.insert(player.id()).second, "two players have one number");
    require(EntityId(player.entity()) != EntityId::global(), "a player has the global entity");
    require(player.view_radius() >= 0, "a player's view radius is not 0 or more");
    std::uint64_t last = 0;
    for (const v1::Rejection& rejection : player.rejections()) {
      require(rejection.sequence() > last, "a player's rejections are out of order");
      last = rejection.sequence();
    }
  }
}

void write_input(const GameInput& input, v1::Input& record) {
  using Kind = GameInput::Kind;
  const auto write_value = [&](v1::Value& value) {
    value.set_type(input.value->type);
    value.set_value(input.value->bytes);
  };
  record.set_player(static_cast<std::uint32_t>(input.player));
  if (input.kind == Kind::join) {
    record.mutable_join()->set_name(input.name);
    if (input.value) record.mutable_join()->set_data(input.value->bytes);
  } else if (input.kind == Kind::command) {
    record.mutable_command()->set_sequence(input.sequence);
    record.mutable_command()->set_held(input.held);
    if (input.value) write_value(*record.mutable_command()->mutable_value());
    if (input.seen) input.seen->to_proto(*record.mutable_command()->mutable_seen());
  } else if (input.kind == Kind::post) {
    write_value(*record.mutable_posted());
  } else {
    record.set_presence(input.kind == Kind::drop    ? v1::Input::PRESENCE_DROPPED
                        : input.kind == Kind::leave ? v1::Input::PRESENCE_LEFT
                                                    : v1::Input::PRESENCE_RESUMED);
  }
}

}  // namespace

v1::SavedRoom to_record(const GameState& state) {
  v1::SavedRoom out;
  out.set_tick(state.tick);
  out.set_seed(state.seed);
  out.set_random_state(state.random_state);
  out.set_last_player(state.last_player);
  if (state.result) out.set_result(*state.result);
  for (const auto& [name, value] : state.settings) {
    auto* setting = out.add_settings();
    setting->set_name(name);
    setting->set_value(value);
  }
  for (const auto& [name, enabled] : state.systems) {
    auto* system = out.add_systems();
    system->set_name(name);
    system->set_enabled(enabled);
  }
  for (const auto& [id, from] : state.players) {
    v1::SavedPlayer& to = *out.add_players();
    to.set_id(static_cast<std::uint32_t>(id));
    to.set_name(from.name);
    to.set_entity(from.entity.value());
    for (const Team team : from.teams) to.add_teams(static_cast<std::uint32_t>(team));
    if (from.viewpoints) {
      auto* viewpoints = to.mutable_viewpoints();
      for (const EntityId viewpoint : *from.viewpoints) viewpoints->add_entities(viewpoint.value());
    }
    if (from.view_radius) to.set_view_radius(*from.view_radius);
    if (from.dropped_at) to.set_dropped_at(*from.dropped_at);
    if (from.kicked) to.set_kicked(*from.kicked);
    to.set_budget(from.budget);
  }
  return out;
}

GameState state_from_record(const v1::SavedRoom& saved, const std::string& source) {
  check_saved_players(saved, source);
  GameState state{saved.tick(), saved.seed(), saved.random_state(), saved.last_player()};
  if (saved.has_result()) state.result = saved.result();
  for (const auto& setting : saved.settings()) state.settings[setting.name()] = setting.value();
  for (const auto& system : saved.systems())
    state.systems.emplace_back(system.name(), system.enabled());
  for (const v1::SavedPlayer& from : saved.players()) {
    PlayerState& to = state.players[PlayerId{from.id()}];
    to.name = from.name();
    to.entity = EntityId(from.entity());
    for (const std::uint32_t team : from.teams()) to.teams.push_back(Team{team});
    if (from.has_viewpoints()) {
      to.viewpoints.emplace(from.viewpoints().entities().begin(),
                            from.viewpoints().entities().end());
    }
    if (from.has_view_radius()) to.view_radius = from.view_radius();
    if (from.has_dropped_at()) to.dropped_at = from.dropped_at();
    if (from.has_kicked()) to.kicked = from.kicked();
    to.budget = static_cast<std::size_t>(from.budget());
  }
  return state;
}

v1::Inputs to_record(std::uint64_t tick, std::span<const GameInput> inputs,
                     const StepResult& step) {
  const std::vector<Outcome>& outcomes = step.outcomes;
  v1::Inputs out;
  out.set_tick(tick);
  out.set_saving(step.prepared_save);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    v1::Input& record = *out.add_inputs();
    write_input(inputs[i], record);
    if (outcomes[i].rejection) record.set_rejection(*outcomes[i].rejection);
    if (outcomes[i].error) record.set_error(*outcomes[i].error);
  }
  for (const auto& [player, figures] : step.links) {
    v1::Inputs::Link& link = *out.add_links();
    link.set_player(static_cast<std::uint32_t>(player));
    link.set_lag(static_cast<std::uint32_t>(figures.lag.count()));
    link.set_round_trip(static_cast<std::uint32_t>(figures.round_trip.count()));
    link.set_stride(figures.stride);
  }
  return out;
}

LinkFigures link_from_record(const v1::Inputs::Link& record) {
  return {std::chrono::milliseconds(record.lag()), std::chrono::milliseconds(record.round_trip()),
          std::max(record.stride(), 1U)};
}

GameInput input_from_record(const v1::Input& record) {
  using Kind = GameInput::Kind;
  GameInput input{.player = PlayerId{record.player()}, .sequence = record.command().sequence()};
  if (record.has_join()) {
    input.kind = Kind::join;
    input.name = record.join().name();
    if (record.join().has_data()) input.value = {0, record.join().data()};
  } else if (record.has_posted()) {
    input.kind = Kind::post;
    input.value = {record.posted().type(), record.posted().value()};
  } else if (record.command().has_value()) {
    input.value = {record.command().value().type(), record.command().value().value()};
    input.held = record.command().held();
    if (record.command().has_seen()) input.seen = ViewTime::from_proto(record.command().seen());
  } else if (record.has_presence()) {
    input.kind = record.presence() == v1::Input::PRESENCE_DROPPED ? Kind::drop
                 : record.presence() == v1::Input::PRESENCE_LEFT  ? Kind::leave
                                                                  : Kind::resume;
  } else if (record.has_rejection()) {
    input.refusal = record.rejection();
  }
  return input;
}

}  // namespace tickwire::detail
