// Measures replication without sockets, and prints a JSON line for each row. Arguments select rows
// by the start of their names.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "byte_figures.hpp"
#include "replication_workloads.hpp"
#include "support/metered_room.hpp"
#include "swarm.hpp"

namespace {

using tickwire::test::MeteredRoom;

constexpr std::size_t warm_up_ticks = 60;

void print_row(const std::string& row, int size, double value, const char* unit,
               std::optional<double> peer = {}) {
  std::printf(R"({"row": "%s", "size": %d, "tickwire": %.6g, "peer": %s, "unit": "%s"})"
              "\n",
              row.c_str(), size, value, peer ? std::to_string(*peer).c_str() : "null", unit);
  std::fflush(stdout);
}

tickwire::RoomOptions swarm_of(int entities, const char* motion, const char* view = "0") {
  return {.settings = {{"entities", std::to_string(entities)}, {"motion", motion}, {"view", view}}};
}

// Each entity of the room that is within `reach` of `centre` must be in the mirror, and right.
void check_swarm(const tickwire::Registry& room, const tickwire::Registry& mirror,
                 swarm::Position centre = {}, float reach = swarm::world_side) {
  room.each(
      [&](tickwire::ConstEntity entity, const swarm::Position& at, const swarm::Health& health) {
        if (std::max(std::abs(at.x - centre.x), std::abs(at.y - centre.y)) > reach) return;
        const tickwire::ConstEntity copy = mirror.get(entity);
        const auto& seen = copy.get<swarm::Position>();
        if (std::max(std::abs(seen.x - at.x), std::abs(seen.y - at.y)) > 0.0053F ||
            copy.get<swarm::Health>().hp != health.hp) {
          throw tickwire::Error(entity.to_string() + " is wrong in the mirror");
        }
      });
}

MeteredRoom::Cost spectate_swarm(int entities, const char* motion, std::size_t ticks) {
  MeteredRoom room(swarm::simulation(), swarm_of(entities, motion));
  const tickwire::Client& client = room.add_mirror(false);
  room.run(warm_up_ticks);
  const MeteredRoom::Cost cost = room.run(ticks);
  check_swarm(room.room().registry(), client.registry());
  return cost;
}

void measure_codec() {
  constexpr int entities = 100'000;
  const MeteredRoom::Cost cost = spectate_swarm(entities, "all", 256);
  print_row("encode", entities, cost.server_seconds * 1e9 / entities, "ns per entity");
  print_row("decode", entities, cost.mirror_seconds * 1e9 / entities, "ns per entity");
}

void measure_views() {
  MeteredRoom room(swarm::simulation(), swarm_of(10'000, "all", "512"));
  const tickwire::Client& client = room.add_mirror(true);
  for (int i = 1; i < 500; ++i) room.add_reader();
  room.run(warm_up_ticks);
  const MeteredRoom::Cost cost = room.run(640);
  const tickwire::Registry& world = room.room().registry();
  const auto followed = world.get(client.entity()->get<swarm::Following>().target);
  check_swarm(world, client.registry(), followed.get<swarm::Position>(), 256);
  print_row("views_time", 500, cost.server_seconds * 1e3, "ms a tick");
  print_row("views_bytes", 500, cost.bytes_per_client, "bytes per client-tick");
}

// Every fourth player gets every tick. The game steers the others to a stride of 2, 4 or 8 by their
// budgets. What each sees keeps changing, so the time includes their changes of stride.
void measure_strides() {
  MeteredRoom even(swarm::simulation(), swarm_of(10'000, "all", "512"));
  MeteredRoom mixed(swarm::simulation(), swarm_of(10'000, "all", "512"));
  for (MeteredRoom* room : {&even, &mixed}) {
    for (int i = 0; i < 500; ++i) room->add_reader(true, MeteredRoom::Speaks::thinned);
    room->run(warm_up_ticks);
  }
  const std::vector<tickwire::Player> players = mixed.room().players();
  std::vector<double> budgets(players.size(), 60 * 300);
  std::map<std::uint32_t, int> on_stride;
  constexpr int timed_seconds = 10;
  double even_seconds = 0;
  double mixed_seconds = 0;
  for (int second = -30; second < timed_seconds; ++second) {
    for (std::size_t i = 0; i < players.size(); ++i) {
      const std::uint32_t wanted = 1U << (i % 4);
      if (players[i].stride() != wanted) budgets[i] *= players[i].stride() < wanted ? 0.9 : 1.1;
      if (wanted > 1) players[i].set_budget(static_cast<std::size_t>(budgets[i]));
    }
    const double even_took = even.run(60).server_seconds;
    const double mixed_took = mixed.run(60).server_seconds;
    if (second < 0) continue;
    even_seconds += even_took / timed_seconds;
    mixed_seconds += mixed_took / timed_seconds;
    for (const tickwire::Player& player : players) ++on_stride[player.stride()];
  }
  for (const std::uint32_t stride : {1, 2, 4, 8}) {
    if (on_stride[stride] >= 75 * timed_seconds) continue;
    throw tickwire::Error("too few players are on the stride " + std::to_string(stride));
  }
  print_row("strides_time", 500, mixed_seconds * 1e3, "ms a tick", even_seconds * 1e3);
}

void measure_fog() {
  constexpr int units = workloads::fog_teams * workloads::fog_units_per_team;
  MeteredRoom room(workloads::fog_of_war(), {});
  for (int team = 0; team < workloads::fog_teams; ++team) room.add_mirror(true);
  room.run(warm_up_ticks);
  const MeteredRoom::Cost cost = room.run(128);
  print_row("fog_time", units, cost.server_seconds * 1e3, "ms a tick");
  print_row("fog_bytes", units, cost.bytes_per_client, "bytes per client-tick");
}

void measure_wide() {
  constexpr int entities = 20'000;
  MeteredRoom room(workloads::wide_components(entities), {});
  room.add_mirror(false);
  room.run(warm_up_ticks);
  const MeteredRoom::Cost cost = room.run(128);
  print_row("wide_bytes", entities, cost.bytes_per_client / entities, "bytes per entity-tick");
  print_row("wide_encode", entities, cost.server_seconds * 1e9 / entities, "ns per entity");
  print_row("wide_decode", entities, cost.mirror_seconds * 1e9 / entities, "ns per entity");
}

void measure_games() {
  using namespace byte_figures;
  const char* each_tick = "bytes per client-tick";
  print_row("games_snapshot", 10'000, swarm_snapshot_per_entity(), "bytes per entity");
  print_row("games_tile", 65'536, one_tile(), "bytes");
  print_row("games_pop", 100, one_pop_back(), "bytes");
  print_row("games_spotted", 500, idle_units(true), "bytes", idle_units(false));
  print_row("games_small", 21, small_match_per_entity_tick(), "bytes per entity-tick");
  print_row("games_arena", 1, arena_spectator_per_tick(), each_tick, version_1_0::arena_spectator);
  const WarOpening opening = war_opening();
  print_row("games_war_snapshot", 2000, opening.snapshot, "bytes", version_1_0::war_snapshot);
  print_row("games_war_order", 200, opening.order, "bytes", version_1_0::war_order);
  const WarBattle fog = war_battle(true);
  const WarBattle clear = war_battle(false);
  print_row("games_war_fog", 2000, fog.bytes_per_client, each_tick, clear.bytes_per_client);
  print_row("games_war_time", 2000, fog.server_seconds * 1e3, "ms a tick",
            clear.server_seconds * 1e3);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> chosen(argv + 1, argv + argc);
  const auto wanted = [&](const std::string& rows) {
    return chosen.empty() || std::ranges::any_of(chosen, [&](const std::string& start) {
             return rows.starts_with(start) || start.starts_with(rows);
           });
  };
  for (const std::string motion : {"all", "steer", "jitter", "sparse"}) {
    if (!wanted("bytes_" + motion)) continue;
    const double bytes = spectate_swarm(10'000, motion.c_str(), 600).bytes_per_client;
    print_row("bytes_" + motion, 10'000, bytes / 10'000, "bytes per entity-tick");
  }
  if (wanted("encode") || wanted("decode")) measure_codec();
  if (wanted("views")) measure_views();
  if (wanted("strides")) measure_strides();
  if (wanted("fog")) measure_fog();
  if (wanted("wide")) measure_wide();
  if (wanted("games")) measure_games();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_replication: %s\n", error.what());
  return 1;
}
