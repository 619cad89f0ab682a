// From the quiver to the target.
#include "systems.hpp"

namespace arena {
namespace {

constexpr double seconds_between_shots = 0.35;
constexpr double seconds_for_new_arrow = 1.2;
constexpr double seconds_fallen = 3;
constexpr double arrow_speed = 21;
constexpr double arrow_range = 11;
constexpr double archer_radius = 0.6;
constexpr int points_for_kill = 3;

void hit(Room& room, Entity arrow, Entity target) {
  room.send(Hit{target}, target);
  Archer& victim = target.get<Archer>();
  if (--victim.health > 0) return;
  score_of(room.registry().global().get<Match>(), other(victim.side)) += points_for_kill;
  if (const auto shooter = arrow.target(shot_by)) {
    ++shooter->get<Archer>().kills;
    room.send(Kill{shooter->get<Archer>().name, victim.name});
  }
  target.set(Fallen{seconds_fallen}).remove<Body>();
}

}  // namespace

void use_bow(Room& room, Entity entity, const Archer& archer, const Body& body,
             const Quiver& quiver, Bow& bow) {
  bow.ready_in -= room.time_step();
  if (quiver.arrows < full_quiver) bow.next_arrow_in -= room.time_step();
  if (bow.next_arrow_in < 0) {
    bow.next_arrow_in = seconds_for_new_arrow;
    ++entity.get<Quiver>().arrows;
  }
  if (!bow.aim || bow.ready_in > 0 || quiver.arrows == 0) return;

  if (quiver.arrows == full_quiver) bow.next_arrow_in = seconds_for_new_arrow;
  --entity.get<Quiver>().arrows;
  bow.ready_in = seconds_between_shots;
  room.registry()
      .create(body, Arrow{archer.side, *bow.aim}, Flight{arrow_range})
      .set_relation(shot_by, entity);
  bow.aim.reset();
}

void fly(Room& room) {
  const std::vector<Standing> red = standing(room, Side::red);
  const std::vector<Standing> blue = standing(room, Side::blue);
  room.registry().each([&](Entity entity, const Arrow& arrow, Flight& flight, Body& body) {
    // In hops, so that it passes through nothing at a low tick rate.
    for (double way = arrow_speed * room.time_step(); way > 0;) {
      const double hop = std::min(way, archer_radius);
      way -= hop;
      flight.tiles_left -= hop;
      body.x += std::cos(arrow.angle) * hop;
      body.y += std::sin(arrow.angle) * hop;
      if (flight.tiles_left < 0 || tile_at(body.x, body.y) == Tile::wall) return entity.destroy();
      for (const Standing& enemy : arrow.side == Side::red ? blue : red) {
        if (distance_squared(body, enemy.body) > archer_radius * archer_radius) continue;
        if (enemy.entity.has<Fallen>()) continue;
        hit(room, entity, enemy.entity);
        return entity.destroy();
      }
    }
  });
}

}  // namespace arena
