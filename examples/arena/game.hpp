// What arena's server and clients share: its types, its schema and the rules that both apply.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <tickwire/input.hpp>

#include "field.hpp"

namespace arena {

BOOST_DEFINE_ENUM_CLASS(Side, red, blue)

inline constexpr int full_health = 3;
inline constexpr int full_quiver = 5;
inline constexpr double moves_per_second = 60;
/// In tiles: one move, the grain of all positions, and how far an archer sees.
inline constexpr double stride = 1.0 / 8;
inline constexpr double grain = 1.0 / 128;
inline constexpr double sight = 8;
inline constexpr double sight_into_bushes = 2.5;

/// Where an archer or an arrow is. A fallen archer has none.
struct Body {
  double x, y;
};
struct Archer {
  std::string name;
  Side side;
  int health = full_health;
  int kills = 0;
};
/// Only the archer's own player learns of it.
struct Quiver {
  int arrows = full_quiver;
};
/// It is related to its archer by `shot_by`.
struct Arrow {
  Side side;
  double angle;
};
/// A variable. A round ends at the tick `ends_at`.
struct Match {
  int round = 1;
  std::uint64_t ends_at = 0;
  int red = 0, blue = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Archer, (), (name, side, health, kills))
BOOST_DESCRIBE_STRUCT(Quiver, (), (arrows))
BOOST_DESCRIBE_STRUCT(Arrow, (), (side, angle))
BOOST_DESCRIBE_STRUCT(Match, (), (round, ends_at, red, blue))

// These stay on the server. They are in the schema so that a save has them. Times are in seconds.
/// A computer opponent's.
struct Legs {
  double moves_left = 0;
};
struct Bow {
  /// A shot that waits for the bow or for an arrow.
  std::optional<double> aim;
  double ready_in = 0, next_arrow_in = 0;
};
struct Flight {
  double tiles_left;
};
struct Fallen {
  double back_in;
};
/// Makes an archer a computer opponent.
struct Mind {
  double heading = 0, thinks_in = 0;
};
BOOST_DESCRIBE_STRUCT(Legs, (), (moves_left))
BOOST_DESCRIBE_STRUCT(Bow, (), (aim, ready_in, next_arrow_in))
BOOST_DESCRIBE_STRUCT(Flight, (), (tiles_left))
BOOST_DESCRIBE_STRUCT(Fallen, (), (back_in))
BOOST_DESCRIBE_STRUCT(Mind, (), (heading, thinks_in))

/// The way that a player is walking; a length under 1 is slower.
struct Move {
  double x, y;
};
/// In radians: 0 is along x, and a quarter turn is along y.
struct Shoot {
  double angle;
};
BOOST_DESCRIBE_STRUCT(Move, (), (x, y))
BOOST_DESCRIBE_STRUCT(Shoot, (), (angle))

/// For all who see the target.
struct Hit {
  tickwire::EntityId target;
};
/// For everyone, as is the next.
struct Kill {
  std::string archer, victim;
};
struct RoundOver {
  int round, red, blue;
};
BOOST_DESCRIBE_STRUCT(Hit, (), (target))
BOOST_DESCRIBE_STRUCT(Kill, (), (archer, victim))
BOOST_DESCRIBE_STRUCT(RoundOver, (), (round, red, blue))

inline tickwire::Schema schema() {
  tickwire::Schema s{"arena"};
  s.component<Body>("Body")
      .precision(grain)
      .snap_over(&Body::x, 2)
      .snap_over(&Body::y, 2)
      .predicted();
  s.component<Archer>("Archer");
  s.component<Quiver>("Quiver").owner_only();
  s.component<Arrow>("Arrow").precision(0.01);
  s.component<Match>("Match");
  s.component<Legs>("Legs").server_only();
  s.component<Bow>("Bow").server_only();
  s.component<Flight>("Flight").server_only();
  s.component<Fallen>("Fallen").server_only();
  s.component<Mind>("Mind").server_only();
  s.command<Move>("Move").each_tick();
  s.command<Shoot>("Shoot");
  s.event<Hit>("Hit");
  s.event<Kill>("Kill");
  s.event<RoundOver>("RoundOver");
  return s;
}

/// One stride, or a part of one. It lands on the grain, so a client knows its place exactly, and
/// never differs with the server on which side of a corner it is.
inline void walk(Body& body, const Move& move, double part = 1) {
  const double dx = std::clamp(move.x, -1.0, 1.0);
  const double dy = std::clamp(move.y, -1.0, 1.0);
  const double scale = part * stride / std::max(1.0, std::sqrt(dx * dx + dy * dy));
  const double x = std::round((body.x + dx * scale) / grain) * grain;
  const double y = std::round((body.y + dy * scale) / grain) * grain;
  if (tile_at(x, body.y) != Tile::wall) body.x = x;
  if (tile_at(body.x, y) != Tile::wall) body.y = y;
}

/// Adds the system that the server runs and a client predicts with.
inline void movement(tickwire::Systems& systems) {
  systems.add("walk",
              [](const tickwire::Input<Move>& move, Body& body, const tickwire::Step& step) {
                // In strides, so that it passes through no wall at a low tick rate.
                const double strides = moves_per_second * step.seconds;
                for (int done = 0; done < strides; ++done)
                  walk(body, *move, std::min(strides - done, 1.0));
              });
}

inline double distance_squared(const Body& a, const Body& b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

inline double angle_to(const Body& from, const Body& to) {
  return std::atan2(to.y - from.y, to.x - from.x);
}

/// Whether an archer at `eye` lifts the fog at `spot`.
inline bool in_sight(const Body& eye, const Body& spot) {
  const double range = tile_at(spot.x, spot.y) == Tile::bush ? sight_into_bushes : sight;
  return distance_squared(eye, spot) <= range * range;
}

}  // namespace arena
