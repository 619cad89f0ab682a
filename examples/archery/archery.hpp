// Four arrows fly at a dummy. They hit on ticks 145, 193, 263 and 289, and the last one fells it.
// The scene is from RustyGuard's article on Habr (2022) about writing an ECS in Python.
#pragma once

#include <tickwire/server.hpp>

namespace archery {

struct Collider {
  double x, y, radius;
};
/// In units a tick.
struct Velocity {
  double speed_x, speed_y;
};
struct DamageOnContact {
  int damage;
  bool die_on_contact = true;
};
struct Health {
  int max_amount, amount;
};
BOOST_DESCRIBE_STRUCT(Collider, (), (x, y, radius))
BOOST_DESCRIBE_STRUCT(Velocity, (), (speed_x, speed_y))
BOOST_DESCRIBE_STRUCT(DamageOnContact, (), (damage, die_on_contact))
BOOST_DESCRIBE_STRUCT(Health, (), (max_amount, amount))

tickwire::Schema schema();
tickwire::Simulation simulation();

}  // namespace archery
