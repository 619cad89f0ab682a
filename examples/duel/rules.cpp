// What only the server decides: who is where at first, and who is hurt.
#include "rules.hpp"

#include <tickwire/history.hpp>

namespace duel {
namespace {

using namespace std::chrono_literals;
using tickwire::Entity;
using tickwire::Player;
using tickwire::Room;

constexpr double seconds_between_shots = 0.1;
constexpr float blast_radius = 3;
constexpr float blast_speed = 8;

Vec somewhere(Room& room) {
  constexpr double reach = yard_side / 2 - 1;
  const auto x = static_cast<float>(room.random().real(-reach, reach));
  return {x, static_cast<float>(room.random().real(-reach, reach))};
}

void hurt(Room& room, Entity target, int damage) {
  int& health = target.get<Fighter>().health;
  health -= damage;
  if (health > 0) return;
  health = full_health;
  target.set(Body{somewhere(room)});
}

/// How far along a ray a circle lies, if the ray passes through it.
std::optional<float> distance_along(Vec from, Vec way, Vec centre, float radius) {
  const Vec to = centre - from;
  const float along = to.x * way.x + to.y * way.y;
  if (along <= 0 || length(to - way * along) > radius) return std::nullopt;
  return along;
}

void shoot(const tickwire::History<Body>& past, Player player, const Fire& fire) {
  Room& room = player.room();
  const Entity shooter = player.entity();
  std::uint64_t& ready_at = shooter.get<Rifle>().ready_at;
  if (room.tick() < ready_at) return player.reject("the rifle is not ready");
  ready_at = room.tick() + static_cast<std::uint64_t>(seconds_between_shots / room.time_step());

  const Vec muzzle = shooter.get<const Body>().at;
  float nearest = 2 * yard_side;
  Entity struck;
  past.seen_by(player).each([&](Entity entity, const Body& was) {
    if (entity == shooter || entity.has<Grenade>()) return;
    const float radius = entity.has<Crate>() ? entity.get<const Crate>().side / 2 : pawn_radius;
    const auto distance = distance_along(muzzle, towards(fire.aim), was.at, radius);
    if (!distance || *distance >= nearest) return;
    nearest = *distance;
    struck = entity;
  });
  if (!struck.has<Fighter>()) return;
  ++shooter.get<Fighter>().hits;
  room.send(Hit{shooter, struck});
  hurt(room, struck, 1);
}

void explode(Room& room, Entity entity, const Grenade& grenade, const Body& body) {
  if (grenade.fuse > 0) return;
  const Vec centre = body.at;
  entity.destroy();
  room.send(Blast{centre});
  room.registry().each([&](Entity other, Body& caught) {
    const Vec away = caught.at - centre;
    if (length(away) > blast_radius) return;
    caught.velocity = caught.velocity + towards(angle_of(away)) * blast_speed;
    if (other.has<Fighter>()) hurt(room, other, 2);
  });
}

void set_up(Room& room) {
  const int crates = room.setting("crates", 100, 0, 1000);
  const tickwire::History<Body> past{room, 500ms};
  movement(room.systems());
  room.systems().add<explode>("explode");
  room.on_start([&room, crates] {
    for (int i = 0; i < crates; ++i) room.registry().create(Body{somewhere(room)}, Crate{});
  });
  room.on_join([&room](Player player) {
    player.entity().set(Body{somewhere(room)}, Pawn{}, Fighter{}, Rifle{});
  });
  room.on_command([past](Player player, const Fire& fire) { shoot(past, player, fire); });
}

}  // namespace

tickwire::Simulation simulation() {
  return {schema(), set_up, "Rifles and grenades in a yard of crates"};
}

}  // namespace duel
