// Computer opponents. They see, walk and shoot by the same rules as players, and a little worse.
#include <numbers>

#include "systems.hpp"

namespace arena {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr double pace = 0.7;
constexpr Body hilltop{field_width / 2.0, field_height / 2.0};

std::optional<Body> nearest_enemy(Room& room, Side side, const Body& eye) {
  std::optional<Body> nearest;
  room.registry().each([&](const Archer& archer, const Body& body) {
    if (archer.side == side || !in_sight(eye, body)) return;
    if (!nearest || distance_squared(eye, body) < distance_squared(eye, *nearest)) nearest = body;
  });
  return nearest;
}

bool faces_wall(const Body& body, double heading) {
  return std::ranges::any_of(std::array{0.5, 1.25, 2.0}, [&](double ahead) {
    return tile_at(body.x + std::cos(heading) * ahead, body.y + std::sin(heading) * ahead) ==
           Tile::wall;
  });
}

}  // namespace

void think(Room& room, const Archer& archer, const Body& body, Mind& mind, Bow& bow) {
  mind.thinks_in -= room.time_step();
  if (mind.thinks_in > 0) return;
  tickwire::Random& random = room.random();
  mind.thinks_in = random.real(0.25, 0.6);

  mind.heading = angle_to(body, hilltop) + random.real(-0.7, 0.7);
  bow.aim.reset();
  if (const auto enemy = nearest_enemy(room, archer.side, body)) {
    const double angle = angle_to(body, *enemy);
    if (random.chance(0.7)) bow.aim = angle + random.real(-0.2, 0.2);
    if (random.chance(0.5)) mind.heading = angle + (random.chance(0.5) ? 1 : -1) * quarter_turn;
  }
  const double turn = (random.chance(0.5) ? 1 : -1) * quarter_turn / 2;
  for (int i = 0; i < 4 && faces_wall(body, mind.heading); ++i) mind.heading += turn;
}

void rest(Room& room, const Mind&, Legs& legs) {
  legs.moves_left += moves_per_second * room.time_step();
}

void march(const Mind& mind, Legs& legs, Body* body) {
  const Move move{std::cos(mind.heading) * pace, std::sin(mind.heading) * pace};
  for (; legs.moves_left >= 1; legs.moves_left -= 1) {
    if (body) walk(*body, move);
  }
}

}  // namespace arena
