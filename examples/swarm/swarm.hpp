// The load of the benchmarks: `entities` wander a square at 30 to 120 units a second, and bounce
// off its walls. Each tick 1% of them get new hit points, and 0.1% are replaced. `motion` is:
//
//   all     each takes a new heading with probability 1/60
//   steer   each curves at -2 to 2 rad/s, and takes a new rate with probability 1/60
//   jitter  each takes a new heading every tick
//   sparse  5% move as in `all`, and nothing else happens
//   still   nothing happens
//
// With `view`, a player sees at least a square of that side around the entity that it follows.
#pragma once

#include <cstdint>
#include <tickwire/server.hpp>
#include <vector>

namespace swarm {

inline constexpr float world_side = 4096;

struct Position {
  float x, y;
};
struct Health {
  int hp;
};
/// Server-only, in units a tick.
struct Velocity {
  float x, y;
};
/// Server-only: the rotation of the velocity in one tick.
struct Curve {
  float cos = 1, sin = 0;
};
/// On a player's entity, and sent only to that player.
struct Following {
  tickwire::EntityId target;
};
/// A server-only variable, from which entities are picked at random. The moving ones come first.
struct Roster {
  std::vector<tickwire::EntityId> members;
  std::uint32_t moving = 0;
};
BOOST_DESCRIBE_STRUCT(Position, (), (x, y))
BOOST_DESCRIBE_STRUCT(Health, (), (hp))
BOOST_DESCRIBE_STRUCT(Velocity, (), (x, y))
BOOST_DESCRIBE_STRUCT(Curve, (), (cos, sin))
BOOST_DESCRIBE_STRUCT(Following, (), (target))
BOOST_DESCRIBE_STRUCT(Roster, (), (members, moving))

tickwire::Schema schema();
tickwire::Simulation simulation();

}  // namespace swarm
