// The game that made the files of tests/data/v1.1. It must not change.
#pragma once

#include <array>
#include <map>
#include <tickwire/history.hpp>
#include <tickwire/input.hpp>
#include <tickwire/parallel.hpp>
#include <tickwire/simulation.hpp>
#include <utility>

namespace regatta {

struct Hull {
  double x = 0, y = 0, heading = 0;
  std::array<float, 4> tilt{0, 0, 0, 1};
};
struct Buoy {
  int lamp = 0;
};
struct Wind {
  double speed = 0;
};
struct Logbook {
  std::vector<std::pair<int, std::string>> entries;
  std::map<std::string, std::uint32_t> figures;
};
struct Helm {
  double ahead = 0;
  bool horn = false;
};
struct Hail {
  int number = 0;
};
struct Sighted {
  int number = 0;
  double x = 0;
};
BOOST_DESCRIBE_STRUCT(Hull, (), (x, y, heading, tilt))
BOOST_DESCRIBE_STRUCT(Buoy, (), (lamp))
BOOST_DESCRIBE_STRUCT(Wind, (), (speed))
BOOST_DESCRIBE_STRUCT(Logbook, (), (entries, figures))
BOOST_DESCRIBE_STRUCT(Helm, (), (ahead, horn))
BOOST_DESCRIBE_STRUCT(Hail, (), (number))
BOOST_DESCRIBE_STRUCT(Sighted, (), (number, x))

inline tickwire::Schema schema() {
  tickwire::Schema s{"regatta"};
  s.build("1");
  s.component<Hull>("Hull")
      .precision(0.125)
      .position(&Hull::x, &Hull::y)
      .angle(&Hull::heading, 360)
      .quaternion(&Hull::tilt)
      .snap_over(&Hull::x, 10)
      .predicted();
  s.component<Buoy>("Buoy");
  s.component<Wind>("Wind").rate(2);
  s.component<Logbook>("Logbook").owner_only();
  s.component<int>("int").server_only();
  s.command<Helm>("Helm").each_tick();
  s.command<Hail>("Hail");
  s.event<Sighted>("Sighted");
  return s;
}

inline void sailing(tickwire::Systems& systems) {
  systems.add("sail", [](const tickwire::Input<Helm>& helm, Hull& hull) {
    hull.y += helm->ahead / 8;
    if (helm.pressed(&Helm::horn)) hull.heading += 90;
  });
}

// Each buoy drifts east and starts over, spins, and flips the sign of its tilt.
inline void drift(Hull& hull, Buoy& buoy, tickwire::EntityRandom random) {
  hull.x = hull.x < 60 ? hull.x + 0.5 : 0;
  hull.heading = hull.heading < 345 ? hull.heading + 15 : 0;
  hull.tilt[3] = -hull.tilt[3];
  if (random.chance(0.1)) buoy.lamp = random.integer(1, 1000);
}

inline void lay_course(tickwire::Registry& world) {
  world.global().set(Wind{});
  for (int i = 0; i < 4; ++i) world.create_with_uid({"buoy", i}, Hull{0, 15.0 * i}, Buoy{});
  const tickwire::Entity judge =
      world.create_with_uid("judge", Hull{5, 5}, tickwire::visible_to(tickwire::Team{1}));
  world.create_with_uid("pennant").add_relation("on", judge);
}

inline void set_up(tickwire::Room& room) {
  const auto budget = room.setting<std::size_t>("budget", 0);
  const tickwire::History<Hull> past{room, std::chrono::seconds(1)};
  room.use_grid(100, 20).set_far_rate(20, 5).visibility_follows("on");
  sailing(room.systems());
  room.systems().add_parallel<drift>("drift").add("blow", [](Wind& wind) { wind.speed += 0.25; });
  room.on_start([&room] { lay_course(room.registry()); });
  room.on_save(
      [&room] { room.registry().global().set_named("saved", static_cast<int>(room.tick())); });
  room.on_join([budget](tickwire::Player player) {
    player.sees(tickwire::Team{1});
    player.set_budget(budget);
    player.entity().set(Hull{}, Logbook{}).add_tag(player.name());
  });
  room.on_command([&room, past](tickwire::Player player, const Hail& hail) {
    if (hail.number == 2) return player.reject("no answer");
    auto& book = player.entity().get<Logbook>();
    book.entries.emplace_back(hail.number, "hailed the first buoy of the course");
    book.figures["stride"] = player.stride();
    const auto seen = past.seen_by(player).find(room.registry()[{"buoy", 0}]);
    player.send(Sighted{hail.number, seen ? seen->x : -1});
  });
}

inline tickwire::Simulation simulation() { return {schema(), set_up}; }

}  // namespace regatta
