#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "support/metered_room.hpp"
#include "swarm.hpp"

namespace {

thread_local std::size_t allocations = 0;

// For the room and a typed mirror together, once their buffers have grown.
double allocations_per_tick(const char* entities) {
  tickwire::test::MeteredRoom room(swarm::simulation(),
                                   {.settings = {{"entities", entities}, {"motion", "sparse"}}});
  room.add_mirror(false);
  room.run(10);
  const std::size_t before = allocations;
  room.run(50);
  return static_cast<double>(allocations - before) / 50;
}

TEST(SteadyTick, AllocatesNoMoreForTenTimesTheEntities) {
  const double few = allocations_per_tick("2000");
  EXPECT_GT(few, 0) << "the test's own link allocates, so nothing was counted";
  EXPECT_LT(few, 20);
  EXPECT_LT(allocations_per_tick("20000"), few + 1);
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
