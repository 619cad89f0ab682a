#include <gtest/gtest.h>

#include "bench/byte_figures.hpp"

namespace byte_figures {
namespace {

TEST(GameBytes, ASnapshotOfTheSwarm) { EXPECT_LE(swarm_snapshot_per_entity(), 11); }
TEST(GameBytes, OneTileOfAMap) { EXPECT_LE(one_tile(), 30); }
TEST(GameBytes, OnePointOffAPath) { EXPECT_LE(one_pop_back(), 30); }
TEST(GameBytes, BeingSpottedCostsNothing) { EXPECT_EQ(idle_units(true), idle_units(false)); }
TEST(GameBytes, ASmallMatch) { EXPECT_LE(small_match_per_entity_tick(), 1.0); }

TEST(GameBytes, ASpectatorOfArena) {
  EXPECT_LE(arena_spectator_per_tick(), version_1_0::arena_spectator / 2);
}

TEST(GameBytes, TheOpeningOfAWar) {
  const WarOpening opening = war_opening();
  EXPECT_LE(opening.snapshot, 0.4 * version_1_0::war_snapshot);
  EXPECT_LE(opening.order, 0.4 * version_1_0::war_order);
}

TEST(GameBytes, ABattleCostsNoMoreWithFog) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "its 3,200 ticks take minutes under a sanitizer";
#endif
  EXPECT_LE(war_battle(true).bytes_per_client, war_battle(false).bytes_per_client);
}

}  // namespace
}  // namespace byte_figures
