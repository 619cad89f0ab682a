// Each player is a fish, and swims where it steers.
#pragma once

#include <tickwire/server.hpp>

#include "game.hpp"

namespace pond {

inline void swim(const Speed& v, Body& b) {
  b.x += v.x;
  b.y += v.y;
}

inline void die(tickwire::Entity e, const Health& h) {
  if (h.amount <= 0) e.destroy();
}

inline void set_up(tickwire::Room& room) {
  room.systems().add("swim", swim).add("die", die);
  room.on_join([](tickwire::Player p) { p.entity().set(Body{0, 0, 5}, Speed{}, Health{10}); });
  room.on_command([](tickwire::Player p, const Steer& s) { p.entity().set(Speed{s.x, s.y}); });
}

/// For a program that embeds the game, such as a test.
inline tickwire::Simulation simulation() { return {schema(), set_up, "fish that players steer"}; }

}  // namespace pond
