// The game that made the files of tests/data/v1. It must not change.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tickwire/simulation.hpp>
#include <variant>

namespace harbour {

enum class Flag : std::uint8_t { none, red, black };
BOOST_DESCRIBE_ENUM(Flag, none, red, black)

struct Hull {
  float x, y;
};
struct Course {
  float x, y;
};
struct Purse {
  std::int64_t coins;
};
struct Cargo {
  bool sealed = false;
  Flag flag = Flag::none;
  std::uint64_t serial = 0;
  double weight = 0;
  std::array<std::int16_t, 2> size{};
  tickwire::EntityId from;
  std::string label;
  std::vector<int> crates;
  std::optional<float> price;
  std::map<std::string, int> stock;
  std::variant<int, std::string> mark;

  friend bool operator==(const Cargo&, const Cargo&) = default;
};
struct Crew {
  std::uint32_t team;
};
struct Buy {
  int crates;
};
struct Bought {
  int crates;
};
struct Tide {
  int level;
};
BOOST_DESCRIBE_STRUCT(Hull, (), (x, y))
BOOST_DESCRIBE_STRUCT(Course, (), (x, y))
BOOST_DESCRIBE_STRUCT(Purse, (), (coins))
BOOST_DESCRIBE_STRUCT(Cargo, (),
                      (sealed, flag, serial, weight, size, from, label, crates, price, stock, mark))
BOOST_DESCRIBE_STRUCT(Crew, (), (team))
BOOST_DESCRIBE_STRUCT(Buy, (), (crates))
BOOST_DESCRIBE_STRUCT(Bought, (), (crates))
BOOST_DESCRIBE_STRUCT(Tide, (), (level))

inline tickwire::Schema schema() {
  tickwire::Schema s{"harbour"};
  s.build("1");
  s.component<Hull>("Hull").precision(0.25).position(&Hull::x, &Hull::y);
  s.component<Course>("Course").server_only();
  s.component<Purse>("Purse").owner_only();
  s.component<Cargo>("Cargo");
  s.component<int>("int");
  s.join<Crew>("Crew");
  s.command<Buy>("Buy");
  s.event<Bought>("Bought");
  s.input<Tide>("Tide");
  return s;
}

inline Cargo tea() {
  return {true,         Flag::black,
          UINT64_MAX,   0.1,
          {3, -4},      tickwire::EntityId::global(),
          "tea",        {1, -2, 300},
          9.5F,         {{"green", 2}, {"white", 5}},
          "first flush"};
}

inline void build_port(tickwire::Registry& world, int boats) {
  const tickwire::Entity pier = world.create_with_uid("pier", Hull{0, 0}, tea());
  const tickwire::Entity kind = world.create_with_uid({"kind", 1}).set_named("masts", 2);
  for (int i = 1; i <= boats; ++i) {
    kind.instantiate(Hull{0, static_cast<float>(i)}, Course{static_cast<float>(i) / 4, 0})
        .add_tag({"boat", i})
        .add_relation("home", pier)
        .set_link(pier, 10 * i, "debt");
  }
  world.create_with_uid("smuggler", Hull{1, 1}, tickwire::visible_to(tickwire::Team{2}));
}

inline void weather(tickwire::Room& room) {
  const auto gull = room.registry().find(tickwire::Key("gull"));
  if (room.tick() % 7 != 0) return;
  if (gull) return gull->destroy();
  room.registry()["gull"].set_named("height", room.random().integer(1, 1000));
}

inline void set_up(tickwire::Room& room) {
  const int boats = room.setting("boats", 2);
  room.use_grid(8);
  room.systems().add("weather", weather).add("sail", [](const Course& by, Hull& hull) {
    hull = {hull.x + by.x, hull.y + by.y};
  });
  room.on_start([&room, boats] { build_port(room.registry(), boats); });
  room.on_join([](tickwire::Player player, const Crew& crew) {
    player.sees(tickwire::Team{crew.team});
    player.entity().set(Hull{0, 0}, Purse{100}).add_tag(player.name());
  });
  room.on_command([](tickwire::Player player, const Buy& buy) {
    if (buy.crates > 9) return player.reject("too many");
    player.entity().get<Purse>().coins -= buy.crates;
    player.send(Bought{buy.crates});
  });
  room.on_input(
      [&room](const Tide& tide) { room.registry().global().set_named("tide", tide.level); });
}

inline tickwire::Simulation simulation() { return {schema(), set_up}; }

inline tickwire::AuthKey key() {
  return tickwire::AuthKey("the key of the harbour, which is no secret");
}

}  // namespace harbour
