#include "quarry.hpp"

#include <cmath>

namespace quarry {
namespace {

using namespace tickwire;

constexpr float side = 100;

float between(Room& room, int low, int high) {
  return static_cast<float>(room.random().integer(10 * low, 10 * high)) / 10;
}

void scatter(Room& room, Entity entity) {
  const Spot spot{between(room, 0, 100), between(room, 0, 100)};
  const Drift drift{between(room, -3, 3), between(room, -3, 3)};
  entity.set(spot, drift);
}

void add_rock(Room& room) {
  scatter(room, room.registry().create(Ore{room.random().integer(1, 99), "tin"}));
}

void drift(const Drift& by, Spot& spot) {
  spot = {std::fmod(spot.x + by.x + side, side), std::fmod(spot.y + by.y + side, side)};
}

void weather(Room& room) {
  std::vector<Entity> rocks;
  room.registry().each([&](Entity rock, const Ore&, const Drift&) { rocks.push_back(rock); });
  const auto any = [&] { return rocks[room.random().integer<std::size_t>(0, rocks.size() - 1)]; };
  const Entity rock = any();
  const Entity other = any();
  switch (room.random().integer(0, 7)) {
    case 0:
      room.send(Struck{0}, rock.id());
      rock.destroy();
      return add_rock(room);
    case 1:
      rock.owns_tag("shiny") ? rock.remove_tag("shiny") : rock.add_tag("shiny");
      return;
    case 2:
      rock.add_relation("near", other);
      return;
    case 3:
      rock.set(visible_to(Team{room.random().integer(1U, 2U)}));
      return;
    case 4:
      rock.remove<Audience>();
      return;
    case 5:
      rock.get<Ore>().kind += "y";
      return;
    case 6:
      rock.remove<Spot>();
      other.set(Spot{50, 50});
      return;
    default:
      room.post(Gift{1});
  }
}

void set_up(Room& room, const Rules& rules) {
  const int rocks = room.setting("rocks", 16);
  room.use_grid(20);
  room.systems().add<drift>("drift").add<weather>("weather").add("vault", [&room, rules] {
    const Entity vault = room.registry()["vault"];
    if (room.tick() % 25 == 0) vault.get<Ore>().grams += rules.interest;
    if (room.tick() == rules.vault_hides_at) vault.set(visible_to(Team{1}));
    if (room.tick() == rules.fails_at) throw Error("the roof fell in");
    if (room.tick() == rules.finishes_at) room.finish(rules.result);
  });
  room.on_start([&room, rocks] {
    room.registry()["vault"].set(Ore{0, "gold"});
    for (int i = 0; i < rocks; ++i) add_rock(room);
  });
  room.on_join([&room](Player player, const Crew& crew) {
    if (player.name() == "thief") return player.reject("no thieves");
    player.sees(Team{crew.team});
    player.entity().set(Pouch{0});
    scatter(room, player.entity());
  });
  room.on_command([&room, rules](Player player, const Dig& dig) {
    if (dig.depth > rules.deepest) return player.reject("too deep");
    player.entity().get<Pouch>().grams += dig.depth;
    const Struck struck{dig.depth + rules.boast};
    rules.boasts_to_all ? room.send(struck) : player.send(struck);
  });
  room.on_input(
      [&room](const Gift& gift) { room.registry().global().set(Ore{gift.grams, "gift"}); });
}

}  // namespace

Simulation simulation(const Rules& rules) {
  Schema schema{"quarry"};
  schema.build(rules.build);
  if (rules.more_types) schema.component<int>("Abacus");
  schema.component<Spot>("Spot").precision(0.01).position(&Spot::x, &Spot::y);
  schema.component<Ore>("Ore");
  schema.component<Pouch>("Pouch").owner_only();
  schema.component<Drift>("Drift").server_only();
  schema.join<Crew>("Crew");
  schema.command<Dig>("Dig");
  schema.input<Gift>("Gift");
  schema.event<Struck>("Struck");
  return {schema, [rules](Room& room) { set_up(room, rules); }};
}

void play(Harness& harness, const std::vector<TestClient*>& players, std::uint64_t seed,
          std::size_t ticks) {
  Random random(seed);
  for (std::size_t i = 0; i < ticks; ++i) {
    for (TestClient* player : players) {
      if (random.integer(0, 2) == 0) player->send(Dig{random.integer(1, 12)});
      // What it has sent still arrives, but it hears nothing until it is back.
      if (random.integer(0, 29) == 0) {
        harness.settle();
        player->network().offline = true;
        player->drop();
      } else if (random.integer(0, 3) == 0) {
        player->network().offline = false;
      }
    }
    if (random.integer(0, 9) == 0) harness.room().post(Gift{random.integer(2, 50)});
    harness.tick();
  }
}

std::string record(const std::string& path, std::uint64_t last_tick, const Rules& rules,
                   std::uint64_t seed) {
  Harness harness(simulation(rules),
                  {.tick_rate = tick_rate, .seed = seed, .last_tick = last_tick, .record = path});
  play(harness,
       {&harness.connect({.name = "ann", .join = Crew{1}}),
        &harness.connect({.name = "bob", .join = Crew{2}})},
       seed, last_tick);
  return path;
}

}  // namespace quarry
