// Karts that go one unit a tick by their pad, jump and drop bombs, with drones to shoot at.
#pragma once

#include <cmath>
#include <numbers>
#include <tickwire/history.hpp>
#include <tickwire/input.hpp>
#include <tickwire/simulation.hpp>
#include <vector>

namespace kart {

inline constexpr double grain = 1.0 / 1024;
inline constexpr int bomb_ticks = 40;
inline constexpr std::chrono::milliseconds rewind_limit{1000};

struct Spot {
  double x = 0, y = 0, turn = 0;
};
struct Driver {
  int jumps = 0;
  int bombs_left = 1000;
};
struct Bomb {
  int fuse = bomb_ticks;
};
/// It is sampled ten times a second.
struct Glow {
  double level = 0;
};
struct Drone {
  double dx = 0, dy = 0;
};
struct Pad {
  double dx = 0, dy = 0;
  bool jump = false, drop = false;
};
/// What a client has drawn, or what the room has rewound to.
struct Sighting {
  tickwire::EntityId id;
  Spot spot;
  std::optional<double> glow;
};
struct Look {
  int number = 0;
};
struct Rewound {
  int number = 0;
  std::uint64_t tick = 0;
  std::vector<Sighting> all;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y, turn))
BOOST_DESCRIBE_STRUCT(Driver, (), (jumps, bombs_left))
BOOST_DESCRIBE_STRUCT(Bomb, (), (fuse))
BOOST_DESCRIBE_STRUCT(Glow, (), (level))
BOOST_DESCRIBE_STRUCT(Drone, (), (dx, dy))
BOOST_DESCRIBE_STRUCT(Pad, (), (dx, dy, jump, drop))
BOOST_DESCRIBE_STRUCT(Sighting, (), (id, spot, glow))
BOOST_DESCRIBE_STRUCT(Look, (), (number))
BOOST_DESCRIBE_STRUCT(Rewound, (), (number, tick, all))

inline tickwire::Schema schema() {
  tickwire::Schema s{"kart"};
  s.component<Spot>("Spot")
      .precision(grain)
      .position(&Spot::x, &Spot::y)
      .angle(&Spot::turn)
      .predicted();
  s.component<Driver>("Driver").predicted();
  s.component<Bomb>("Bomb").predicted();
  s.component<Glow>("Glow").precision(grain).rate(10);
  s.component<Drone>("Drone").server_only();
  s.command<Pad>("Pad").each_tick();
  s.command<Look>("Look");
  s.event<Rewound>("Rewound");
  return s;
}

inline void driving(tickwire::Systems& systems) {
  using tickwire::Input;
  systems.add("drive",
              [](const Input<Pad>& pad, Driver& driver, Spot& spot, tickwire::Registry& registry) {
                spot.x += pad->dx;
                spot.y += pad->dy;
                driver.jumps += pad.pressed(&Pad::jump) ? 1 : 0;
                if (!pad.pressed(&Pad::drop) || driver.bombs_left == 0) return;
                --driver.bombs_left;
                registry.create(spot, Bomb{}, tickwire::owned_by(pad.player)).add_tag("lit");
              });
  systems.add("burn", [](tickwire::Entity entity, Bomb& bomb, Spot& spot) {
    spot.y += 1;
    if (--bomb.fuse == 0) entity.destroy();
  });
}

/// Drones swerve, hide, and come and go.
inline void stir_drones(tickwire::Room& room) {
  tickwire::Random& random = room.random();
  std::vector<tickwire::Entity> drones;
  room.registry().each([&](tickwire::Entity entity, Drone& drone, Spot& spot, Glow& glow) {
    drone.dx += random.real(-0.2, 0.2) - spot.x / 2000 - drone.dx / 50;
    drone.dy += random.real(-0.2, 0.2) - spot.y / 2000 - drone.dy / 50;
    spot = {spot.x + drone.dx, spot.y + drone.dy,
            std::remainder(spot.turn + 0.2, 2 * std::numbers::pi)};
    glow.level += random.real(0, 1);
    drones.push_back(entity);
  });
  if (drones.size() < 12) {
    room.registry().create(Drone{}, Spot{random.real(-50, 50), random.real(-50, 50)}, Glow{});
    return;
  }
  random.shuffle(drones);
  if (random.chance(0.05)) drones[0].destroy();
  if (random.chance(0.05)) drones[1].set(tickwire::visible_to(tickwire::Team{9}));
  if (random.chance(0.2)) drones[2].remove<tickwire::Audience>();
  if (random.chance(0.1)) drones[3].add_tag("odd");
  if (random.chance(0.1)) drones[4].remove_tag("odd");
}

struct Track {
  bool drones = false;
  bool far_cells = false;
};

/// The answer to a Look is an event with all that the room has rewound to.
inline tickwire::Simulation simulation(Track track = {}) {
  return {
      schema(), [track](tickwire::Room& room) {
        using tickwire::Player;
        const tickwire::History<Spot> spots{room, rewind_limit};
        const tickwire::History<Glow> glows{room, rewind_limit};
        if (track.far_cells) room.use_grid(5000, 200).set_far_rate(10, 15);
        driving(room.systems());
        if (track.drones) room.systems().add("stir", stir_drones);
        room.on_join([](Player player) { player.entity().set(Spot{}, Driver{}); });
        room.on_command([spots, glows](Player player, const Look& look) {
          Rewound answer{look.number, player.room().tick()};
          spots.seen_by(player).each([&](tickwire::Entity entity, const Spot& was) {
            const auto glow = glows.seen_by(player).find(entity);
            answer.all.push_back({entity, was, glow ? std::optional(glow->level) : std::nullopt});
          });
          player.send(answer);
        });
      }};
}

}  // namespace kart
