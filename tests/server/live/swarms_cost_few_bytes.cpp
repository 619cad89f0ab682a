#include <gtest/gtest.h>

#include "support/metered_room.hpp"
#include "swarm.hpp"

namespace tickwire::test {
namespace {

double bytes_per_client_tick(const char* motion, const char* view, int players) {
  MeteredRoom room(swarm::simulation(), {.settings = {{"motion", motion}, {"view", view}}});
  for (int i = 0; i < players; ++i) room.add_reader();
  room.run(5);
  return room.run(64).bytes_per_client;
}

double bytes_per_entity_tick(const char* motion) {
  return bytes_per_client_tick(motion, "0", 1) / 10'000;
}

TEST(SwarmBytes, AllMoving) { EXPECT_LE(bytes_per_entity_tick("all"), 0.85); }
TEST(SwarmBytes, Steering) { EXPECT_LE(bytes_per_entity_tick("steer"), 1.2); }
TEST(SwarmBytes, Jittering) { EXPECT_LE(bytes_per_entity_tick("jitter"), 2.8); }
TEST(SwarmBytes, Sparse) { EXPECT_LE(bytes_per_entity_tick("sparse"), 0.08); }
// An empty tick is 3 bytes, and the start still owes a checksum or two.
TEST(SwarmBytes, Still) { EXPECT_LT(bytes_per_client_tick("still", "0", 1), 4); }
TEST(SwarmBytes, FiveHundredViews) { EXPECT_LE(bytes_per_client_tick("all", "512", 500), 330); }

}  // namespace
}  // namespace tickwire::test
