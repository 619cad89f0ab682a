// What duel's server and clients share. Lengths are in metres, and times in seconds.
#pragma once

#include <cmath>
#include <tickwire/input.hpp>

namespace duel {

inline constexpr float yard_side = 40;
inline constexpr float pawn_radius = 0.4F;
inline constexpr float top_speed = 7;
inline constexpr int full_health = 5;

struct Vec {
  float x = 0, y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, float by) { return {a.x * by, a.y * by}; }
  friend bool operator==(Vec, Vec) = default;
};
BOOST_DESCRIBE_STRUCT(Vec, (), (x, y))

inline float length(Vec way) { return std::hypot(way.x, way.y); }
inline float angle_of(Vec way) { return std::atan2(way.y, way.x); }
inline Vec towards(float angle) { return {std::cos(angle), std::sin(angle)}; }

/// Every pawn, crate and grenade has one.
struct Body {
  Vec at, velocity;
  float angle = 0, spin = 0;

  friend bool operator==(const Body&, const Body&) = default;
};
struct Pawn {
  float aim = 0;
  float dash_in = 0, throw_in = 0;
};
struct Grenade {
  float fuse = 1.5F;
};
struct Crate {
  float side = 0.8F;
};
struct Fighter {
  int health = full_health;
  int hits = 0;
};
struct Rifle {
  std::uint64_t ready_at = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (at, velocity, angle, spin))
BOOST_DESCRIBE_STRUCT(Pawn, (), (aim, dash_in, throw_in))
BOOST_DESCRIBE_STRUCT(Grenade, (), (fuse))
BOOST_DESCRIBE_STRUCT(Crate, (), (side))
BOOST_DESCRIBE_STRUCT(Fighter, (), (health, hits))
BOOST_DESCRIBE_STRUCT(Rifle, (), (ready_at))

/// A player's input. `move` is up to 1 long.
struct Stick {
  Vec move;
  float aim = 0;
  bool dash = false, grenade = false;
};
/// A shot of the rifle, which hits at once.
struct Fire {
  float aim = 0;
};
BOOST_DESCRIBE_STRUCT(Stick, (), (move, aim, dash, grenade))
BOOST_DESCRIBE_STRUCT(Fire, (), (aim))

struct Hit {
  tickwire::EntityId shooter, target;
};
struct Blast {
  Vec at;
};
BOOST_DESCRIBE_STRUCT(Hit, (), (shooter, target))
BOOST_DESCRIBE_STRUCT(Blast, (), (at))

inline tickwire::Schema schema() {
  tickwire::Schema s{"duel"};
  const auto body = s.component<Body>("Body").precision(0.001).position(&Body::at);
  body.angle(&Body::angle).snap_over(&Body::at, 3).predicted();
  s.component<Pawn>("Pawn").precision(0.001).angle(&Pawn::aim).predicted();
  s.component<Grenade>("Grenade").precision(0.001).predicted();
  s.component<Crate>("Crate");
  s.component<Fighter>("Fighter");
  s.component<Rifle>("Rifle").server_only();
  s.command<Stick>("Stick").precision(0.001).each_tick();
  s.command<Fire>("Fire");
  s.event<Hit>("Hit");
  s.event<Blast>("Blast");
  return s;
}

/// Adds the systems that the room runs and that clients predict with.
void movement(tickwire::Systems& systems);

}  // namespace duel
