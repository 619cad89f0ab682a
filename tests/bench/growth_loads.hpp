// Games that each grow in one dimension. Where a load has more players on a grid, its world grows
// with them, so that each sees as much as before.
#pragma once

#include <chrono>
#include <cmath>
#include <deque>
#include <functional>
#include <string>
#include <tickwire/history.hpp>
#include <tickwire/save.hpp>

#include "support/metered_room.hpp"
#include "support/scratch_folder.hpp"
#include "swarm.hpp"

namespace growth {

using tickwire::Entity;
using tickwire::Player;
using tickwire::Room;
using tickwire::Team;
using tickwire::test::MeteredRoom;
using tickwire::test::ScratchFolder;

struct Body {
  float x, y;
};
struct Note {
  int number;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Note, (), (number))

/// Measures the part of a load that it is given.
using Measure = std::function<void(const std::function<void()>& part)>;

inline constexpr int ticks = 30;
inline constexpr double view_radius = 50;

inline tickwire::Schema schema() {
  tickwire::Schema made{"growth"};
  made.component<Body>("Body").precision(0.01).position(&Body::x, &Body::y);
  made.component<Note>("Note");
  made.event<Note>("Heard");
  return made;
}

/// The place of one of `count` things in a square, with one to a cell.
inline Body spread(int number, int count) {
  const int side = static_cast<int>(std::sqrt(count));
  const int row = number / side;
  return {static_cast<float>(number % side * view_radius), static_cast<float>(row * view_radius)};
}

/// Plays a game in which every body drifts. The first player keeps a mirror, which checks it.
inline void play(const std::function<void(Room&)>& rules, int players, const Measure& measure,
                 bool recorded = false) {
  const ScratchFolder folder;
  const auto set_up = [&](Room& room) {
    room.systems().add("drift", [](Body& body) { body.x += 1; });
    rules(room);
  };
  measure([&] {
    MeteredRoom room({schema(), set_up},
                     {.record = recorded ? folder / "match" : "", .checksum_interval = 16});
    room.add_mirror(true);
    for (int i = 1; i < players; ++i) {
      room.add_reader();
      // A room takes only so many in one tick.
      if (i % (players / 4 + 1) == 0) room.run(1);
    }
    room.run(ticks);
  });
}

inline void spread_players(Room& room, int count) {
  room.use_grid(view_radius);
  room.on_join([count](Player player) {
    player.entity().set(spread(static_cast<int>(player.id()), count));
  });
}

inline void players(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    spread_players(room, count);
    room.set_far_rate(view_radius / 2, 10);
    const tickwire::History<Body> past{room, std::chrono::milliseconds(100)};
  };
  play(rules, count, measure, true);
}

inline void events_to_players(int count, const Measure& measure) {
  const auto rules = [](Room& room) {
    room.on_join([](Player player) { player.entity().set(tickwire::Audience{}); });
    room.systems().add("tell", [](Room& own) {
      for (const Player& player : own.players()) player.send(Note{1});
    });
  };
  play(rules, count, measure, true);
}

inline void events_at_entities(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    spread_players(room, count);
    room.systems().add("shout",
                       [](Entity entity, const Body&, Room& own) { own.send(Note{1}, entity); });
  };
  play(rules, count, measure, true);
}

inline void viewpoints(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    room.use_grid(view_radius).set_far_rate(view_radius / 2, 10);
    room.on_join([&room, count](Player player) {
      std::vector<tickwire::EntityId> scouts(count);
      for (int i = 0; i < count; ++i) scouts[i] = room.registry().create(spread(i, count));
      player.set_viewpoints(scouts);
    });
  };
  play(rules, 1, measure, true);
}

inline void teams(int count, const Measure& measure) {
  const auto rules = [](Room& room) {
    room.on_join([&room](Player player) {
      const auto number = static_cast<std::uint32_t>(player.id());
      player.entity().set(tickwire::Audience{});
      player.sees(Team{number});
      room.registry().create(Body{}, tickwire::visible_to(Team{number}).add(Team{number + 1}));
    });
  };
  play(rules, count, measure, true);
}

inline void teams_of_one_player(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    room.on_join([&room, count](Player player) {
      for (std::uint32_t number = 0; number < static_cast<std::uint32_t>(count); ++number) {
        player.sees(Team{number});
        room.registry().create(Body{}, tickwire::visible_to(Team{number}));
      }
    });
    room.systems().add("shout",
                       [](Entity entity, const Body&, Room& own) { own.send(Note{1}, entity); });
  };
  play(rules, 1, measure, true);
}

inline void audience(int count, const Measure& measure) {
  const auto rules = [](Room& room) {
    const Entity stage = room.registry().create(Body{}, tickwire::Audience{});
    room.on_join([stage](Player player) {
      player.entity().set(tickwire::Audience{});
      stage.get<tickwire::Audience>().add(player.id());
    });
  };
  play(rules, count, measure, true);
}

inline void groups(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    room.use_grid(1e9, view_radius);
    for (int i = 0; i < count; ++i) room.registry().create(spread(i, count));
    room.on_join([](Player player) { player.entity().set(Body{}); });
  };
  play(rules, 2, measure, true);
}

inline void names(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    for (int i = 0; i < count; ++i)
      room.registry().create(Body{}).set_named("name" + std::to_string(i), Note{i});
  };
  play(rules, 1, measure, true);
}

inline void tags_and_relations(int count, const Measure& measure) {
  const auto rules = [&](Room& room) {
    room.visibility_follows("ChildOf").use_grid(1e9, view_radius / 5);
    const Entity parent = room.registry().create(Body{});
    for (int i = 0; i < count; ++i) {
      room.registry().create().add_tag("tag" + std::to_string(i)).set_relation("ChildOf", parent);
    }
    room.on_join([](Player player) { player.entity().set(Body{}); });
  };
  play(rules, 1, measure, true);
}

inline void rooms(int count, const Measure& measure) {
  measure([&] {
    std::deque<MeteredRoom> all;
    for (int i = 0; i < count; ++i) {
      all.emplace_back(swarm::simulation(),
                       tickwire::RoomOptions{.settings = {{"entities", "100"}}})
          .add_mirror(true);
    }
    for (MeteredRoom& room : all) room.run(ticks);
  });
}

inline void joining(int count, const Measure& measure) {
  MeteredRoom room(swarm::simulation(), {.settings = {{"entities", "200000"}}});
  room.run(1);
  measure([&] {
    for (int i = 0; i < count; ++i) room.add_reader();
    room.run(1);
  });
}

inline void stalled(int count, const Measure& measure) {
  MeteredRoom room(swarm::simulation(),
                   {.settings = {{"entities", "200000"}, {"motion", "still"}}});
  measure([&] {
    for (int i = 0; i < count; ++i) {
      room.add_stalled();
      room.run(1);
    }
  });
}

inline void saves(int count, const Measure& measure) {
  const ScratchFolder folder;
  for (int i = 0; i < count; ++i) folder.write(std::to_string(i) + ".save", "");
  tickwire::Registry registry;
  registry.create(Body{});
  measure([&] {
    for (int i = 0; i < ticks; ++i)
      tickwire::save_registry(registry, schema(), folder / "own.save");
  });
}

}  // namespace growth
