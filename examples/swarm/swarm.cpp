#include "swarm.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace swarm {
namespace {

using tickwire::Entity;
using tickwire::EntityId;
using tickwire::Player;
using tickwire::Room;

constexpr double turn_chance = 1.0 / 60;
constexpr double hp_chance = 1.0 / 100;
constexpr std::size_t entities_per_replacement = 1000;

float draw(Room& room, double low, double high) {
  return static_cast<float>(room.random().real(low, high));
}

Velocity draw_heading(Room& room, float speed) {
  const float heading = draw(room, 0, 2 * std::numbers::pi);
  return {speed * std::cos(heading), speed * std::sin(heading)};
}

Curve draw_curve(Room& room) {
  const float angle = draw(room, -2 * room.time_step(), 2 * room.time_step());
  return {std::cos(angle), std::sin(angle)};
}

Health draw_health(Room& room) { return {room.random().integer(1, 100)}; }

Entity spawn(Room& room, bool moves, bool curves) {
  const Position position{draw(room, 0, world_side), draw(room, 0, world_side)};
  const Health health = draw_health(room);
  if (!moves) return room.registry().create(position, health);
  const Velocity velocity =
      draw_heading(room, draw(room, 30 * room.time_step(), 120 * room.time_step()));
  if (!curves) return room.registry().create(position, health, velocity);
  return room.registry().create(position, health, velocity, draw_curve(room));
}

void advance(float& at, float& step) {
  at += step;
  if (at >= 0 && at <= world_side) return;
  // The clamp is for tick rates so low that one step crosses the world.
  at = std::clamp(at < 0 ? -at : 2 * world_side - at, 0.0F, world_side);
  step = -step;
}

void move(Position& position, Velocity& velocity) {
  advance(position.x, velocity.x);
  advance(position.y, velocity.y);
}

void jitter(Position& position, Velocity& velocity, Room& room) {
  velocity = draw_heading(room, std::hypot(velocity.x, velocity.y));
  move(position, velocity);
}

void wander(Position& position, Velocity& velocity, Room& room) {
  if (room.random().chance(turn_chance)) return jitter(position, velocity, room);
  move(position, velocity);
}

void steer(Position& position, Velocity& velocity, Curve& curve, Room& room) {
  if (room.random().chance(turn_chance)) curve = draw_curve(room);
  velocity = {velocity.x * curve.cos - velocity.y * curve.sin,
              velocity.x * curve.sin + velocity.y * curve.cos};
  move(position, velocity);
}

// The gaps between independent chances are geometric, so one draw finds the next entity to change.
// A system with a `Health&` parameter would make every entity count as written, and be compared.
void change_hp(tickwire::Variable<const Roster> roster, Room& room) {
  const auto gap = [&] {
    return static_cast<std::size_t>(std::log1p(-room.random().real()) / std::log1p(-hp_chance));
  };
  for (std::size_t place = gap(); place < roster->members.size(); place += 1 + gap()) {
    const auto entity = room.registry().find(roster->members[place]);
    if (auto* health = entity ? entity->try_get<Health>() : nullptr) *health = draw_health(room);
  }
}

void replace(tickwire::Variable<Roster> roster, Room& room) {
  std::vector<EntityId>& members = roster->members;
  std::vector<std::size_t> places;
  const std::size_t count = members.size() / entities_per_replacement;
  while (places.size() < count) {
    const auto place = room.random().integer<std::size_t>(0, members.size() - 1);
    const auto at = std::ranges::lower_bound(places, place);
    if (at == places.end() || *at != place) places.insert(at, place);
  }
  for (const std::size_t place : places) {
    const auto old = room.registry().find(members[place]);
    if (!old) continue;
    const bool moves = old->has<Velocity>();
    const bool curves = old->has<Curve>();
    old->destroy();
    members[place] = spawn(room, moves, curves);
  }
}

// It draws from a generator of the player's own, so the swarm is the same whoever plays.
void pick_viewpoint(Room& room, Player player) {
  const auto& roster = room.registry().global().get<const Roster>();
  const std::size_t choices = roster.moving > 0 ? roster.moving : roster.members.size();
  if (choices == 0) return;
  tickwire::Random random{static_cast<std::uint64_t>(player.id())};
  const EntityId target = roster.members.at(random.integer<std::size_t>(0, choices - 1));
  player.entity().set(Following{target});
  player.set_viewpoints({target});
}

void follow(Entity self, const Following& following, Room& room) {
  if (room.registry().find(following.target)) return;
  const auto* owner = self.try_get<const tickwire::Owner>();
  if (owner == nullptr || !owner->player) return;
  if (const auto player = room.find(*owner->player)) pick_viewpoint(room, *player);
}

void populate(Room& room, std::uint32_t count, const std::string& motion) {
  Roster roster{.moving = motion == "still" ? 0 : motion == "sparse" ? (count + 10) / 20 : count};
  roster.members.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    roster.members.push_back(spawn(room, i < roster.moving, motion == "steer"));
  }
  room.registry().global().set(std::move(roster));
}

// A scene need not bring a roster.
void enrol(tickwire::Registry& registry) {
  if (registry.global().has<Roster>()) return;
  Roster roster;
  registry.each([&](Entity entity, tickwire::With<Position, Velocity>) {
    roster.members.push_back(entity);
    ++roster.moving;
  });
  registry.each([&](Entity entity, tickwire::With<Position>, tickwire::Without<Velocity>) {
    roster.members.push_back(entity);
  });
  registry.global().set(std::move(roster));
}

void set_up(Room& room) {
  const auto count = room.setting<std::uint32_t>("entities", 10'000, 0, 10'000'000);
  const auto motion = room.setting("motion", "all", {"all", "steer", "jitter", "sparse", "still"});
  const double view = room.setting("view", 0.0, 0.0, 1e6);
  if (view > 0) room.use_grid(view / 2);

  if (motion == "all" || motion == "sparse") room.systems().add<wander>("wander");
  if (motion == "steer") room.systems().add<steer>("steer");
  if (motion == "jitter") room.systems().add<jitter>("jitter");
  if (motion != "sparse" && motion != "still") {
    room.systems().add<change_hp>("change_hp").add<replace>("replace").add<follow>("follow");
  }
  room.on_start([&room, count, motion] { populate(room, count, motion); });
  room.on_restore([&room] { enrol(room.registry()); });
  room.on_join([&room](Player player) { pick_viewpoint(room, player); });
}

}  // namespace

tickwire::Schema schema() {
  tickwire::Schema schema{"swarm"};
  schema.component<Position>("Position").precision(0.01).position(&Position::x, &Position::y);
  schema.component<Health>("Health");
  schema.component<Following>("Following").owner_only();
  schema.component<Velocity>("Velocity").server_only();
  schema.component<Curve>("Curve").server_only();
  schema.component<Roster>("Roster").server_only();
  return schema;
}

tickwire::Simulation simulation() {
  return {schema(), set_up,
          "a load; --set entities=N motion=all|steer|jitter|sparse|still view=SIDE"};
}

}  // namespace swarm
