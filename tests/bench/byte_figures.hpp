// What games cost in bytes. The figures are the same in every run, so tests assert them too.
#pragma once

namespace byte_figures {

/// What version 1.0 sent in the same games, measured with these functions.
namespace version_1_0 {
inline constexpr double war_snapshot = 85'748;
inline constexpr double war_order = 19'011;
inline constexpr double arena_spectator = 29.44;
}  // namespace version_1_0

/// Of 10,000 entities in full motion, for a player that joins late.
double swarm_snapshot_per_entity();
/// A swarm of 21.
double small_match_per_entity_tick();
double arena_spectator_per_tick();

/// Each is a whole tick: one that changes one tile of 65,536, and one that takes the last point off
/// a path of 100.
double one_tile();
double one_pop_back();
/// The tick of a player with 500 idle units, in which an enemy spots them all or does not.
double idle_units(bool spotted);

/// A player's first tick, and that of its first order.
struct WarOpening {
  double snapshot;
  double order;
};
WarOpening war_opening();

/// Means for one tick.
struct WarBattle {
  double bytes_per_client;
  double server_seconds;
};
WarBattle war_battle(bool fog);

}  // namespace byte_figures
