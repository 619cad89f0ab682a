// How a game starts, and what it saves.
#include "game.hpp"

#include <cmath>
#include <set>

#include "json_text.hpp"
#include "save_file.hpp"
#include "scene.hpp"
#include "secrets.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {
namespace {

constexpr double default_grace_seconds = 30;

double checked_tick_rate(double rate) {
  if (!(rate >= 0.001 && rate <= 100'000)) {
    throw OptionError("the tick rate must be from 0.001 to 100000 ticks a second");
  }
  return rate;
}

// Seats, and the numbers of later players, rest on these.
void check_saved_players(const v1::SavedRoom& saved, const std::string& source) {
  const auto require = [&](bool holds, const char* problem) {
    if (!holds) throw Error(source + ": the save is corrupted: " + problem);
  };
  require(saved.last_player() < UINT32_MAX, "it has no player numbers left");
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

}  // namespace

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

Game::Game(const Simulation& simulation, const RoomOptions& options, const Origin& origin)
    : schema_(with_room_types(simulation.schema)),
      client_(schema_, SchemaForm::client),
      posted_(schema_, SchemaForm::scene),
      name_(options.name),
      seed_(options.seed ? *options.seed : new_random_number()),
      settings_({}, {}),
      grace_ticks_(static_cast<std::uint64_t>(
          std::ceil(default_grace_seconds * checked_tick_rate(options.tick_rate)))) {
  const MemoryLimit limit{options.load_memory_limit};
  std::optional<SaveFile> save;
  Settings::Values saved_settings;
  if (origin.kind == Origin::Kind::save) {
    save.emplace(origin.contents, origin.source, limit);
    restored_ = std::make_unique<v1::SavedRoom>();
    limit.require_parsable(save->room(), *restored_);
    if (save->room().empty() || !restored_->ParseFromString(save->room())) {
      throw Error(origin.source + ": this is the save of a registry, not of a room");
    }
    check_saved_players(*restored_, origin.source);
    seed_ = restored_->seed();
    for (const auto& setting : restored_->settings())
      saved_settings[setting.name()] = setting.value();
  }
  settings_ = Settings(options.settings, std::move(saved_settings));
  room_.registry_ = &registry_;
  room_.random_ = Random(seed_);
  room_.time_step_ = 1 / options.tick_rate;

  simulation.set_up(room_);
  settings_.seal();
  set_up_ = true;

  if (save) {
    dropped_from_save_ = save->restore(registry_, schema_);
    restore_room();
  } else if (origin.kind == Origin::Kind::scene) {
    load_scene(origin, limit);
  }
  const auto handlers = origin.kind == Origin::Kind::fresh ? on_start_ : on_restore_;
  for (const auto& handler : handlers) handler();
  new_events_.clear();
}

Game::~Game() = default;

// The scene takes the place of any entities that set-up made, though not of its variables.
void Game::load_scene(const Origin& origin, MemoryLimit limit) {
  for (const EntityId id : Access::entities(registry_)) {
    const auto entity = registry_.find(id);
    if (entity && id != EntityId::global()) entity->destroy();
  }
  room_.tick_ = load_scene_text(origin.contents, origin.source, schema_, registry_, limit);
}

void Game::restore_room() {
  const v1::SavedRoom& saved = *restored_;
  room_.tick_ = saved.tick();
  room_.random_ = Random(saved.random_state());
  last_player_ = saved.last_player();
  if (saved.has_result()) result_ = saved.result();

  const std::vector<SystemInfo> systems = systems_.list();
  for (const auto& system : saved.systems()) {
    if (std::ranges::find(systems, system.name(), &SystemInfo::name) == systems.end()) {
      dropped_from_save_.push_back("the switch of system " + quote(system.name()));
    } else {
      systems_.enable(system.name(), system.enabled());
    }
  }
  for (const v1::SavedPlayer& from : saved.players()) {
    PlayerState& to = players_[PlayerId{from.id()}];
    to.name = from.name();
    to.entity = EntityId(from.entity());
    for (const std::uint32_t team : from.teams()) to.teams.push_back(Team{team});
    if (from.has_viewpoints()) {
      to.viewpoints.emplace(from.viewpoints().entities().begin(),
                            from.viewpoints().entities().end());
    }
    if (from.has_view_radius()) to.view_radius = from.view_radius();
    if (from.has_dropped_at()) to.dropped_at = from.dropped_at();
  }
}

void Game::save(v1::SavedRoom& out) const {
  out.set_tick(room_.tick_);
  out.set_seed(seed_);
  out.set_random_state(room_.random_.state());
  out.set_last_player(last_player_);
  if (result_) out.set_result(*result_);
  for (const auto& [name, value] : settings_.values()) {
    auto* setting = out.add_settings();
    setting->set_name(name);
    setting->set_value(value);
  }
  for (const SystemInfo& info : systems_.list()) {
    auto* system = out.add_systems();
    system->set_name(info.name);
    system->set_enabled(info.enabled);
  }
  for (const auto& [id, from] : players_) {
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
  }
}

double Game::view_radius(const PlayerState& player) const {
  return player.view_radius.value_or(view_radius_);
}

PlayerState& Game::player(PlayerId id) {
  const auto found = players_.find(id);
  if (found == players_.end()) {
    throw Error("player " + std::to_string(static_cast<std::uint32_t>(id)) + " has left the room");
  }
  return found->second;
}

}  // namespace tickwire::detail
