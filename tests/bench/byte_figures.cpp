#include "byte_figures.hpp"

#include "arena.hpp"
#include "support/metered_room.hpp"
#include "swarm.hpp"
#include "war.hpp"

namespace byte_figures {
namespace {

using tickwire::Entity;
using tickwire::Team;
using tickwire::test::MeteredRoom;

void require(bool holds) {
  if (!holds) throw tickwire::Error("a mirror is wrong");
}

// The types of war, and one player of team 0 that has had time for every checksum.
class Skirmish {
 public:
  Skirmish()
      : room_({war::simulation(false).schema,
               [](tickwire::Room& room) {
                 room.on_join([](tickwire::Player player) { player.sees(Team{0}); });
               }},
              {}),
        client_(room_.add_mirror(true)) {}

  tickwire::Registry& world() { return room_.room().registry(); }
  tickwire::Random& random() { return room_.room().random(); }
  const tickwire::Registry& mirror() const { return client_.registry(); }

  template <class Change>
  double bytes_of(const Change& change) {
    room_.run(70);
    change();
    return room_.run(1).bytes_per_client;
  }

 private:
  MeteredRoom room_;
  const tickwire::Client& client_;
};

}  // namespace

double swarm_snapshot_per_entity() {
  MeteredRoom room(swarm::simulation(), {});
  room.run(600);
  const tickwire::Client& client = room.add_mirror(true);
  const double bytes = room.run(1).bytes_per_client;
  require(client.registry().size() == room.room().registry().size());
  return bytes / 10'000;
}

double small_match_per_entity_tick() {
  MeteredRoom room(swarm::simulation(), {.settings = {{"entities", "21"}}});
  room.add_mirror(false);
  room.run(600);
  return room.run(3600).bytes_per_client / 21;
}

double arena_spectator_per_tick() {
  MeteredRoom room(arena::simulation(), {.seed = 1});
  room.add_mirror(false);
  room.run(1);
  return room.run(3600).bytes_per_client;
}

double one_tile() {
  Skirmish game;
  const Entity map = game.world().create(war::draw_map(game.random()));
  const double bytes = game.bytes_of([&] { map.get<war::Map>().tiles[40'000] = 200; });
  require(game.mirror().get(map).get<war::Map>().tiles == map.get<war::Map>().tiles);
  return bytes;
}

double one_pop_back() {
  Skirmish game;
  war::Path path;
  while (path.points.size() < 100) path.points.push_back(war::scatter(game.random(), {}, 100));
  const Entity unit = game.world().create(path, owned_by(Team{0}));
  const double bytes = game.bytes_of([&] { unit.get<war::Path>().points.pop_back(); });
  require(game.mirror().get(unit).get<war::Path>().points.size() == 99);
  return bytes;
}

double idle_units(bool spotted) {
  Skirmish game;
  for (int i = 0; i < 500; ++i) {
    game.world().create(war::scatter(game.random(), {}, 100), war::Unit{0, 100},
                        visible_to(Team{0}));
  }
  return game.bytes_of([&] {
    if (spotted) game.world().each([](tickwire::Audience& audience) { audience.add(Team{1}); });
  });
}

WarOpening war_opening() {
  MeteredRoom room(war::simulation(true), {.tick_rate = war::tick_rate});
  const tickwire::Client& client = room.add_mirror(true);
  const double snapshot = room.run(1).bytes_per_client;
  room.run(war::order_ticks - 2);
  const double order = room.run(1).bytes_per_client;
  int paths = 0;
  client.registry().each([&](const war::Path&) { ++paths; });
  require(paths == war::units_per_order);
  return {snapshot, order};
}

WarBattle war_battle(bool fog) {
  MeteredRoom room(war::simulation(fog), {.tick_rate = war::tick_rate});
  room.run(war::battle_tick - 1);
  for (std::uint32_t team = 0; team < war::teams; ++team) room.add_mirror(true);
  room.run(1);
  const MeteredRoom::Cost cost = room.run(400);
  return {cost.bytes_per_client, cost.server_seconds};
}

}  // namespace byte_figures
