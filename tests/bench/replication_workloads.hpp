// The replication workloads other than the swarm.
#pragma once

#include <array>
#include <cmath>
#include <tickwire/simulation.hpp>
#include <vector>

namespace workloads {

struct Unit {
  float x, y;
};
struct March {
  float x, y;
  int team;
};
struct Pose {
  std::array<float, 3> at, velocity;
  std::array<float, 4> rotation;
  float fuel;
  int gear;
};
struct Flight {
  float phase, radius;
};
BOOST_DESCRIBE_STRUCT(Unit, (), (x, y))
BOOST_DESCRIBE_STRUCT(Pose, (), (at, velocity, rotation, fuel, gear))

inline constexpr int fog_teams = 8;
inline constexpr int fog_units_per_team = 300;
inline constexpr float fog_sight = 128;
inline constexpr float fog_side = 4096;

inline void march(Unit& unit, March& way, tickwire::Room& room) {
  if (room.random().chance(1.0 / 60)) {
    const double heading = room.random().real(0, 6.283185307179586);
    const double speed = room.random().real(30, 120) * room.time_step();
    way = {static_cast<float>(speed * std::cos(heading)),
           static_cast<float>(speed * std::sin(heading)), way.team};
  }
  if (unit.x + way.x < 0 || unit.x + way.x > fog_side) way.x = -way.x;
  if (unit.y + way.y < 0 || unit.y + way.y > fog_side) way.y = -way.y;
  unit = {unit.x + way.x, unit.y + way.y};
}

inline void spot(tickwire::Registry& registry) {
  struct Scout {
    Unit at;
    int team;
  };
  std::vector<Scout> scouts;
  registry.each([&](const Unit& unit, const March& way) { scouts.push_back({unit, way.team}); });
  registry.each([&](const Unit& unit, tickwire::Audience& audience) {
    unsigned teams = 0;
    for (const Scout& scout : scouts) {
      const float dx = scout.at.x - unit.x;
      const float dy = scout.at.y - unit.y;
      teams |= (dx * dx + dy * dy <= fog_sight * fog_sight ? 1U : 0U) << scout.team;
    }
    audience.teams.clear();
    for (unsigned team = 0; team < fog_teams; ++team) {
      if (((teams >> team) & 1U) != 0) audience.add(tickwire::Team{team});
    }
  });
}

/// Units that move as the swarm does, each seen by the teams that have a unit within sight of it.
inline tickwire::Simulation fog_of_war() {
  tickwire::Schema schema{"fog"};
  schema.component<Unit>("Unit").precision(0.01);
  return {schema, [](tickwire::Room& room) {
            const auto place = [&] { return static_cast<float>(room.random().real(0, fog_side)); };
            for (int i = 0; i < fog_teams * fog_units_per_team; ++i) {
              room.registry().create(Unit{place(), place()}, March{1, 1, i % fog_teams},
                                     tickwire::Audience{});
            }
            room.systems().add<march>("march").add<spot>("spot");
            room.on_join([](tickwire::Player player) {
              player.sees(tickwire::Team{static_cast<unsigned>(player.id()) % fog_teams});
            });
          }};
}

inline void fly(Pose& pose, Flight& flight) {
  flight.phase += 1 / flight.radius;
  const float sine = std::sin(flight.phase);
  const float cosine = std::cos(flight.phase);
  pose.at = {flight.radius * cosine, flight.radius * sine, 100 + 20 * sine * cosine};
  pose.velocity = {-60 * sine, 60 * cosine, 1200 * (cosine * cosine - sine * sine) / flight.radius};
  pose.rotation = {0, 0, std::sin(flight.phase / 2), std::cos(flight.phase / 2)};
  pose.fuel -= 0.001F;
}

/// Aircraft that circle, each with one component of twelve numbers. The fuel is exact.
inline tickwire::Simulation wide_components(int count) {
  tickwire::Schema schema{"wide"};
  schema.component<Pose>("Pose")
      .precision(&Pose::at, 0.01)
      .precision(&Pose::velocity, 0.01)
      .precision(&Pose::rotation, 0.0001);
  return {schema, [count](tickwire::Room& room) {
            const auto draw = [&](double low, double high) {
              return static_cast<float>(room.random().real(low, high));
            };
            for (int i = 0; i < count; ++i) {
              room.registry().create(Pose{.fuel = draw(50, 100)},
                                     Flight{draw(0, 6), draw(50, 500)});
            }
            room.systems().add<fly>("fly");
          }};
}

}  // namespace workloads
