#include <gtest/gtest.h>

#include "heap_peak.hpp"
#include "support/metered_room.hpp"
#include "swarm.hpp"

namespace {

// For the room and a typed mirror together, once their buffers have grown.
double allocations_per_tick(const char* entities) {
  tickwire::test::MeteredRoom room(swarm::simulation(),
                                   {.settings = {{"entities", entities}, {"motion", "sparse"}}});
  room.add_mirror(false);
  room.run(10);
  return static_cast<double>(tickwire::test::allocations_of([&] { room.run(50); })) / 50;
}

TEST(SteadyTick, AllocatesNoMoreForTenTimesTheEntities) {
  const double few = allocations_per_tick("2000");
  EXPECT_GT(few, 0) << "the test's own transport allocates, so nothing was counted";
  EXPECT_LT(few, 20);
  EXPECT_LT(allocations_per_tick("20000"), few + 1);
}

}  // namespace
