// A strategy game with fog of war. docs/contributing/benchmarks.md describes it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tickwire/simulation.hpp>
#include <vector>

namespace war {

inline constexpr double tick_rate = 20;
inline constexpr int side = 256;
inline constexpr std::size_t tile_count = std::size_t{side} * side;
inline constexpr std::uint32_t teams = 4;
inline constexpr int units_per_team = 500;
inline constexpr int units_per_order = 200;
inline constexpr int sight = 8;
/// Each team gives an order this often, and the teams take turns.
inline constexpr std::uint64_t order_ticks = 40;
/// By then the armies have met.
inline constexpr std::size_t battle_tick = 1200;

struct Point {
  float x, y;
};
struct Map {
  std::vector<std::uint8_t> tiles;
};
/// On a prefab. The speed is in tiles a tick.
struct Kind {
  float speed;
  int full_health;
};
struct Unit {
  std::uint32_t team;
  int health;
};
/// The next point is the last.
struct Path {
  std::vector<Point> points;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))
BOOST_DESCRIBE_STRUCT(Map, (), (tiles))
BOOST_DESCRIBE_STRUCT(Kind, (), (speed, full_health))
BOOST_DESCRIBE_STRUCT(Unit, (), (team, health))
BOOST_DESCRIBE_STRUCT(Path, (), (points))

inline std::size_t tile_at(int x, int y) {
  return static_cast<std::size_t>(std::clamp(y, 0, side - 1) * side + std::clamp(x, 0, side - 1));
}
inline std::size_t tile_at(Point at) {
  return tile_at(static_cast<int>(at.x), static_cast<int>(at.y));
}

// Five kinds of ground in patches, and one of three obstacles on a tenth of the tiles.
inline Map draw_map(tickwire::Random& random) {
  Map map;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double height = std::sin(x / 7.0 + 2 * std::sin(y / 11.0)) + std::cos(y / 5.0);
      const int ground = std::clamp(static_cast<int>(height + random.real(2.3, 2.7)), 0, 4);
      map.tiles.push_back(
          static_cast<std::uint8_t>(random.chance(0.1) ? random.integer(5, 7) : ground));
    }
  }
  return map;
}

inline Point scatter(tickwire::Random& random, Point around, double reach) {
  return {around.x + static_cast<float>(random.real(-reach, reach)),
          around.y + static_cast<float>(random.real(-reach, reach))};
}

/// The point this far from the middle on both axes, towards a team's corner.
inline Point towards_corner(std::uint32_t team, float distance) {
  return {side / 2.0F + (team % 2 == 0 ? -distance : distance),
          side / 2.0F + (team / 2 == 0 ? -distance : distance)};
}

inline void raise_armies(tickwire::Room& room, bool fog) {
  tickwire::Registry& world = room.registry();
  world.global().set(draw_map(room.random()));
  const std::array prefabs{world.create(Kind{0.15F, 100}), world.create(Kind{0.25F, 60}),
                           world.create(Kind{0.2F, 250})};
  for (std::uint32_t team = 0; team < teams; ++team) {
    for (int i = 0; i < units_per_team; ++i) {
      const tickwire::Entity prefab = prefabs.at(room.random().integer<std::size_t>(0, 2));
      const tickwire::Entity unit = world.create(
          scatter(room.random(), towards_corner(team, 100), 20),
          Unit{team, prefab.get<const Kind>().full_health}, owned_by(tickwire::Team{team}));
      unit.set_relation(tickwire::is_a, prefab);
      if (fog) unit.set(visible_to(tickwire::Team{team}));
    }
  }
}

inline void give_order(tickwire::Room& room) {
  if (room.tick() % (order_ticks / teams) != 0) return;
  const auto team = static_cast<std::uint32_t>(room.tick() / (order_ticks / teams) % teams);
  tickwire::Random& random = room.random();
  const Point goal = scatter(random, towards_corner(team, 6), 18);
  int wanted = units_per_order;
  int left = units_per_team;
  room.registry().each([&](tickwire::Entity entity, const Unit& unit, const Point& at) {
    if (unit.team != team || random.integer(1, left--) > wanted) return;
    --wanted;
    Path path{{scatter(random, goal, 8)}};
    const Point end = path.points[0];
    for (int leg = random.integer(5, 11), legs = leg + 1; leg > 0; --leg) {
      const float part = static_cast<float>(leg) / static_cast<float>(legs);
      path.points.push_back(
          scatter(random, {std::lerp(at.x, end.x, part), std::lerp(at.y, end.y, part)}, 1.5));
    }
    entity.set(std::move(path));
  });
}

inline void march(tickwire::Entity entity, Point& at, const Path& path) {
  const Point next = path.points.back();
  const float speed = entity.get<const Kind>().speed;
  const float distance = std::hypot(next.x - at.x, next.y - at.y);
  const float part = distance > speed ? speed / distance : 1;
  at = {std::lerp(at.x, next.x, part), std::lerp(at.y, next.y, part)};
  if (distance > speed) return;
  if (path.points.size() == 1) {
    entity.remove<Path>();
  } else {
    entity.get<Path>().points.pop_back();
  }
}

/// For each tile, a bit for each team that has a unit within `reach` of it.
inline std::vector<std::uint8_t> reached_tiles(const tickwire::Registry& world, int reach) {
  std::vector<std::uint8_t> tiles(tile_count);
  std::vector<std::uint8_t> done(tile_count);
  world.each([&](const Unit& unit, const Point& at) {
    const auto bit = static_cast<std::uint8_t>(1U << unit.team);
    if ((done[tile_at(at)] & bit) != 0) return;
    done[tile_at(at)] |= bit;
    for (int y = -reach; y <= reach; ++y) {
      const auto half = static_cast<int>(std::sqrt(reach * reach - y * y));
      const int row = static_cast<int>(at.y) + y;
      std::uint8_t* const last = &tiles[tile_at(static_cast<int>(at.x) + half, row)];
      for (auto* tile = &tiles[tile_at(static_cast<int>(at.x) - half, row)]; tile <= last; ++tile) {
        *tile |= bit;
      }
    }
  });
  return tiles;
}

inline void fight(tickwire::Room& room) {
  const std::vector<std::uint8_t> tiles = reached_tiles(room.registry(), 2);
  room.registry().each([&](tickwire::Entity entity, const Unit& unit, const Point& at) {
    if ((tiles[tile_at(at)] & ~(1U << unit.team)) == 0 || !room.random().chance(0.05)) return;
    const int health = unit.health - room.random().integer(1, 12);
    entity.get<Unit>().health = health > 0 ? health : entity.get<const Kind>().full_health;
  });
}

inline void lift_fog(tickwire::Registry& world) {
  const std::vector<std::uint8_t> tiles = reached_tiles(world, sight);
  world.each([&](const Point& at, tickwire::Audience& audience) {
    audience.teams.clear();
    for (std::uint32_t team = 0; team < teams; ++team) {
      if ((tiles[tile_at(at)] & (1U << team)) != 0) audience.add(tickwire::Team{team});
    }
  });
}

/// The first player has team 0, the second team 1, and so on.
inline tickwire::Simulation simulation(bool fog) {
  tickwire::Schema schema{"war"};
  schema.component<Point>("Point").precision(0.01);
  schema.component<Map>("Map");
  schema.component<Kind>("Kind");
  schema.component<Unit>("Unit");
  schema.component<Path>("Path").precision(0.01).owner_only();
  return {schema, [fog](tickwire::Room& room) {
            room.on_start([&room, fog] { raise_armies(room, fog); });
            room.systems().add<give_order>("order").add<march>("march").add<fight>("fight");
            if (fog) room.systems().add<lift_fog>("fog");
            room.on_join([](tickwire::Player player) {
              player.sees(tickwire::Team{(static_cast<std::uint32_t>(player.id()) - 1) % teams});
            });
          }};
}

}  // namespace war
