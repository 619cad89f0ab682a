#include "orbits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace orbits {
namespace {

using namespace tickwire;
using Fuel = Named<"fuel", int>;

constexpr std::size_t fleet_size = 12;
constexpr std::uint64_t ticks_between_impacts = 180;

std::optional<Entity> pick(Room& room, const Query& query) {
  const auto matches = room.registry().query(query).entities();
  if (matches.empty()) return std::nullopt;
  return matches[room.random().integer<std::size_t>(0, matches.size() - 1)];
}

void circle(Entity body, Position& position, Room& room) {
  const Entity center = body.link_targets<Orbit>().front();
  const Position origin = center.get<const Position>();
  auto& orbit = body.get_link<Orbit>(center);
  orbit.angle = std::fmod(orbit.angle + orbit.speed * room.time_step(), 2 * std::numbers::pi);
  position = {origin.x + orbit.radius * std::cos(orbit.angle),
              origin.y + orbit.radius * std::sin(orbit.angle)};
}

Entity put_in_orbit(Entity body, Entity center, double radius, double speed, Room& room) {
  body.set_link(center, Orbit{radius, speed, room.random().real(0, 2 * std::numbers::pi)});
  circle(body, body.set(Position{}).get<Position>(), room);
  return body;
}

void add_moon(Entity planet, Room& room) {
  put_in_orbit(room.registry().create(), planet, room.random().real(15, 35), 1, room)
      .add_tag("moon");
}

// A ship that is low on fuel heads for a body that offers some.
void choose_course(Entity ship, Named<"fuel", const int> fuel, Named<"tank", const int> tank,
                   Room& room) {
  const Query bodies = *fuel < *tank / 2 ? has_tag({"offers", "fuel"}) : linked_to<Orbit>();
  if (const auto body = pick(room, bodies)) ship.set_relation("HeadingFor", *body);
}

// The engine is inherited from the prefab, and the fuel is the ship's own.
void fly(Entity ship, Position& position, const Engine& engine, Fuel fuel,
         Variable<Traffic> traffic, Room& room) {
  const Entity body = ship.targets("HeadingFor").front();
  const Position goal = body.get<const Position>();
  const double distance = std::hypot(goal.x - position.x, goal.y - position.y);
  const double step = engine.speed * room.time_step() * (*fuel > 0 ? 1 : 0.5);
  *fuel = std::max(*fuel, 1) - 1;
  if (distance > step && distance > 0) {
    position.x += (goal.x - position.x) * step / distance;
    position.y += (goal.y - position.y) * step / distance;
  } else {
    ship.remove_relation("HeadingFor").set_relation("LandedOn", body);
    ++traffic->landings;
  }
}

void rest(Entity ship, Position& position, Fuel fuel, Named<"tank", const int> tank, Room& room) {
  const Entity body = ship.targets("LandedOn").front();
  position = body.get<const Position>();
  if (body.has_tag({"offers", "fuel"}) && *fuel < *tank) {
    ++*fuel;
  } else if (room.random().chance(0.01)) {
    ship.remove_relation("LandedOn");
  }
}

// A comet shatters a moon with ships on it, and a new moon forms from the debris.
void impact(Room& room) {
  if (room.tick() % ticks_between_impacts != 0) return;
  const auto moon =
      pick(room, all_of(has_tag("moon"), linked_to<Orbit>(), related_from("LandedOn")));
  if (!moon) return;
  add_moon(moon->link_targets<Orbit>().front(), room);
  moon->destroy();
}

void launch(Variable<Traffic> traffic, Room& room) {
  if (room.registry().query(all_of<Position>(has_tag("ship"))).count() >= fleet_size) return;
  const auto prefab = pick(room, has_tag("prefab").own());
  const auto port = pick(room, has_tag({"offers", "fuel"}));
  if (!prefab || !port) return;
  prefab->instantiate(port->get<const Position>())
      .set_named("fuel", prefab->get<const int>("tank"));
  ++traffic->launches;
}

void create_world(Room& room) {
  Registry& registry = room.registry();
  registry.global().set(Traffic{});
  const Entity sun = registry["sun"].set(Position{0, 0}).add_tag("star");
  double radius = 0;
  for (const char* name : {"ember", "haven", "frost"}) {
    radius += 100;
    add_moon(put_in_orbit(registry[name], sun, radius, 20 / radius, room).add_tag("planet"), room);
  }
  registry["haven"].add_tag({"offers", "fuel"});
  registry["scout"].set(Engine{240}).set_named("tank", 200).add_tag("ship").add_tag("prefab");
  registry["freighter"].set(Engine{150}).set_named("tank", 400).add_tag("ship").add_tag("prefab");
}

void set_up(Room& room) {
  room.registry().cascade("LandedOn");
  const Query idle = all_of<Position>().none_of(related_to("HeadingFor"), related_to("LandedOn"));
  room.systems()
      .add("move_planets", circle, linked_to<Orbit>(has_tag("star")))
      .add("move_moons", circle, linked_to<Orbit>(has_tag("planet")))
      .add("launch", launch)
      .add("choose_course", choose_course, idle)
      .add("fly", fly, related_to("HeadingFor"))
      .add("rest", rest, related_to("LandedOn"))
      .add("impact", impact);
  room.on_start([&room] { create_world(room); });
  room.on_restore([&registry = room.registry()] {
    if (!registry.global().has<Traffic>()) registry.global().set(Traffic{});
  });
}

}  // namespace

tickwire::Schema schema() {
  Schema schema{"orbits"};
  schema.component<Position>("Position").precision(0.01).position(&Position::x, &Position::y);
  schema.component<Orbit>("Orbit").precision(0.001);
  schema.component<Engine>("Engine");
  schema.component<Traffic>("Traffic");
  schema.component<int>("int");
  return schema;
}

tickwire::Simulation simulation() {
  return {schema(), set_up, "a star, planets, moons and ships, with relations and prefabs"};
}

}  // namespace orbits
