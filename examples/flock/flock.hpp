// Birds in a square whose opposite edges are joined. Each steers by its nearest eight: towards
// their middle, along their heading, and away from those that are too close. The square grows with
// the number of `birds`, so they are always as crowded.
#pragma once

#include <tickwire/server.hpp>

namespace flocking {

inline constexpr int neighbors = 8;

struct Bird {
  float x, y;
};
/// Server-only, in units a second.
struct Velocity {
  float x, y;
};
BOOST_DESCRIBE_STRUCT(Bird, (), (x, y))
BOOST_DESCRIBE_STRUCT(Velocity, (), (x, y))

tickwire::Simulation simulation();

}  // namespace flocking
