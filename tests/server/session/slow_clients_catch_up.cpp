#include "games/sample_game.hpp"

namespace tickwire::test {
namespace {

constexpr std::size_t queue_cap = 20'000;

// About 1 kB a tick, beside one entity that never changes.
void noisy(Room& room) {
  room.registry()["rock"].set(Health{1});
  room.registry()["doomed"].set(Health{1});
  room.registry()["hurt"].set(Health{1});
  for (int i = 0; i < 120; ++i) room.registry().create(Wide{});
  room.systems().add("shake", [](Wide& wide, Room& here) { wide.real = here.random().real(); });
}

TEST(SlowClient, CostsBoundedMemoryAndThenGetsOnlyTheRealDifferences) {
  Harness harness(sample_schema(), noisy, {.limits = {.queued_bytes = queue_cap}});
  TestClient& quick = harness.spectate();
  TestClient& slow = harness.spectate();
  harness.tick();
  HookLog hooks(slow);
  std::vector<std::uint64_t> missed;
  slow.on_skip([&](std::uint64_t first, std::uint64_t last) { missed = {first, last}; });
  const std::size_t before = slow.received().size();

  slow.network().stalled = true;
  harness.tick(150);
  Registry& world = harness.room().registry();
  world["doomed"].destroy();
  world["hurt"].set(Health{0});
  world["brief"];
  harness.tick(150);
  world["brief"].destroy();
  harness.tick(150);
  EXPECT_THAT(quick, InSync());

  slow.network().stalled = false;
  harness.settle();
  EXPECT_LT(slow.received().size() - before, queue_cap + 1500);
  const std::uint64_t last_delta = slow.tick();
  harness.tick();
  EXPECT_THAT(slow, InSync());
  EXPECT_THAT(hooks.take(), testing::ElementsAre("destroy doomed", "health hurt"));
  EXPECT_THAT(missed, testing::ElementsAre(last_delta + 1, slow.tick() - 1));
}

TEST(SlowClient, GetsATickLargerThanItsQueue) {
  Harness harness(sample_schema(), noisy, {.limits = {.queued_bytes = 10}});
  TestClient& client = harness.spectate();
  int ticks = 0;
  client.on_tick([&] { ++ticks; });
  harness.tick(20);
  EXPECT_EQ(ticks, 20);
}

TEST(SlowClient, IsResynchronizedLessAndLessOften) {
  Harness harness(sample_schema(), noisy, {.limits = {.queued_bytes = 2000}});
  TestClient& client = harness.spectate({.bytes_per_second = 30'000});
  std::vector<std::uint64_t> gaps;
  client.on_skip([&](std::uint64_t first, std::uint64_t last) { gaps.push_back(last - first); });
  harness.tick(700);
  ASSERT_GE(gaps.size(), 4U);
  EXPECT_GT(gaps.back(), 8 * gaps.front());
}

TEST(SlowClient, HoldsAFastRoomAndMissesNothing) {
  Harness harness(sample_schema(), noisy, {.fast = true, .limits = {.queued_bytes = queue_cap}});
  TestClient& client = harness.spectate();
  std::uint64_t ticks = 0;
  client.on_tick([&] { ++ticks; });
  client.network().stalled = true;
  harness.tick(100);
  EXPECT_LT(harness.room().tick(), 20U);
  client.network().stalled = false;
  harness.tick(50);
  EXPECT_GT(ticks, 50U);
  EXPECT_EQ(ticks, harness.room().tick());
}

TEST(SlowClient, StillGetsTheLastTick) {
  Harness harness(sample_schema(), noisy,
                  {.last_tick = 100, .limits = {.queued_bytes = queue_cap}});
  TestClient& client = harness.spectate();
  client.network().stalled = true;
  harness.tick(100);
  client.network().stalled = false;
  harness.settle();
  EXPECT_THAT(client, InSync());
  ASSERT_TRUE(client.close_reason());
  EXPECT_EQ(client.close_reason()->code, CloseCode::finished);
}

}  // namespace
}  // namespace tickwire::test
