// Ships fly between the planets and moons of a star. It shows the registry beyond components:
//
//   tags              "star", "planet", "moon", "ship", ("offers", "fuel")
//   named components  the ints "fuel" and "tank"
//   relations         "HeadingFor" and "LandedOn"; a ship is destroyed with what it has landed on
//   links             Orbit, from a body to the one that it circles
//   prefabs           "scout" and "freighter", from which ships inherit their engine and tank
//   a variable        Traffic
#pragma once

#include <tickwire/server.hpp>

namespace orbits {

struct Position {
  double x, y;
};
/// In units, radians a second and radians.
struct Orbit {
  double radius, speed, angle;
};
/// In units a second.
struct Engine {
  double speed;
};
struct Traffic {
  int launches, landings;
};
BOOST_DESCRIBE_STRUCT(Position, (), (x, y))
BOOST_DESCRIBE_STRUCT(Orbit, (), (radius, speed, angle))
BOOST_DESCRIBE_STRUCT(Engine, (), (speed))
BOOST_DESCRIBE_STRUCT(Traffic, (), (launches, landings))

tickwire::Schema schema();
tickwire::Simulation simulation();

}  // namespace orbits
