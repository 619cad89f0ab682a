#include <cmath>
#include <tickwire/replay.hpp>

#include "games/witness.hpp"

namespace tickwire::test {
namespace {

using quarry::Crew;
using testing::ElementsAre;
using testing::HasSubstr;

// Seeks and steps at random, and compares each stop with what playing showed at that tick.
void expect_seeks_equal_play(const std::string& path, const std::string& player,
                             std::uint64_t seed) {
  const std::vector<Witness::Seen> played = play_through(path, player);
  Replay replay(quarry::simulation().schema, path, {player});
  const Witness witness(replay);
  Random random(seed);
  for (int round = 0; round < 16; ++round) {
    // The first rounds are the keyframes and their neighbours.
    const auto wanted = round < 6 ? static_cast<std::uint64_t>(39 + round % 2 * 40 + round / 2)
                                  : random.integer<std::uint64_t>(0, played.back().tick + 3);
    auto expected = std::ranges::upper_bound(played, wanted, {}, &Witness::Seen::tick);
    if (expected != played.begin()) --expected;
    const bool stays = !witness.ticks.empty() && replay.tick() == expected->tick;
    replay.seek(wanted);
    ASSERT_EQ(replay.tick(), expected->tick) << "seeking " << wanted;
    ASSERT_EQ(witness.ticks.back().facts, expected->facts) << "seeking " << wanted;
    ASSERT_EQ(witness.ticks.back().events, stays ? std::vector<int>() : expected->events);
    for (int steps = random.integer(0, 4); steps > 0 && ++expected != played.end(); --steps) {
      ASSERT_TRUE(replay.step());
      ASSERT_EQ(witness.ticks.back(), *expected);
    }
  }
  EXPECT_EQ(witness.hooks, witness.changes);
  EXPECT_GT(witness.changes, 100);
  EXPECT_THAT(replay.problems(), testing::IsEmpty());
}

class Seeking : public testing::TestWithParam<std::uint64_t> {
 protected:
  ScratchFolder folder_;
};

TEST_P(Seeking, EqualsPlayingAndItsHooksAreExactlyTheDifference) {
  const std::string path = quarry::record(folder_ / "room.rec", 110, {}, GetParam());
  for (const char* player : {"", "ann", "bob"}) {
    SCOPED_TRACE(player);
    expect_seeks_equal_play(path, player, GetParam());
  }
}

TEST_P(Seeking, AReplayShowsWhatEachClientSawLive) {
  const Schema schema = quarry::simulation().schema;
  Harness harness(
      quarry::simulation(),
      {.tick_rate = quarry::tick_rate, .seed = GetParam(), .record = folder_ / "room.rec"});
  TestClient& spectator = harness.connect();
  const Witness spectated(spectator);
  harness.settle();
  TestClient& ann =
      harness.connect({.name = "ann", .join = Crew{1}, .record = folder_ / "ann.rec"});
  const Witness ann_saw(ann);
  std::vector<std::uint64_t> rejected;
  ann.on_rejected([&](std::uint64_t command, std::string_view) { rejected.push_back(command); });
  quarry::play(harness, {&ann}, GetParam(), 20);
  TestClient& bob = harness.connect(
      {.name = "bob", .join = Crew{2}, .encoding = Encoding::plain, .record = folder_ / "bob.rec"});
  const Witness bob_saw(bob);
  quarry::play(harness, {&ann, &bob}, GetParam(), 100);
  harness.stop();
  ann.leave();
  bob.leave();

  EXPECT_EQ(play_through(folder_ / "room.rec"), spectated.ticks);
  EXPECT_EQ(play_through(folder_ / "room.rec", "ann"), ann_saw.ticks);
  EXPECT_EQ(play_through(folder_ / "room.rec", "#2"), bob_saw.ticks);
  EXPECT_EQ(play_through(folder_ / "ann.rec"), ann_saw.ticks);
  EXPECT_EQ(play_through(folder_ / "bob.rec", "bob"), bob_saw.ticks);
  EXPECT_LT(ann_saw.ticks.size() + bob_saw.ticks.size(), 220) << "somebody should have dropped";
  expect_seeks_equal_play(folder_ / "bob.rec", "", GetParam());

  for (const char* file : {"room.rec", "ann.rec"}) {
    Replay replay(schema, folder_ / file, {"ann"});
    std::vector<std::uint64_t> replayed;
    replay.on_rejected(
        [&](std::uint64_t command, std::string_view) { replayed.push_back(command); });
    replay.advance(std::chrono::hours(1));
    EXPECT_EQ(replayed, rejected) << file;
    EXPECT_EQ(replay.player(), ann.player());
    EXPECT_EQ(replay.entity().value().id(), ann.entity().value().id());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Seeking, testing::Values(1, 2, 3));

TEST(Replay, FollowsAClientThroughARollback) {
  const ScratchFolder folder;
  Harness harness(quarry::simulation(), {.tick_rate = quarry::tick_rate,
                                         .save = folder / "room.save",
                                         .save_interval = std::chrono::hours(1)});
  TestClient& ann = harness.connect({.name = "ann", .join = Crew{1}, .record = folder / "ann.rec"});
  const Witness saw(ann);
  harness.tick(10);
  harness.restart();
  harness.tick(70);
  harness.crash();
  harness.restart();
  ann.send(quarry::Dig{1});
  harness.tick(50);
  ann.leave();
  ASSERT_FALSE(std::ranges::is_sorted(saw.ticks, {}, &Witness::Seen::tick));
  EXPECT_EQ(play_through(folder / "ann.rec"), saw.ticks);

  // Where a tick happened twice the later one counts, and what only the first history has is kept.
  Replay replay(quarry::simulation().schema, folder / "ann.rec");
  const Witness witness(replay);
  for (const std::uint64_t tick : {75, 30, 78, 55, 5}) {
    replay.seek(tick);
    const auto latest =
        std::ranges::find(saw.ticks.rbegin(), saw.ticks.rend(), tick, &Witness::Seen::tick);
    ASSERT_NE(latest, saw.ticks.rend());
    EXPECT_EQ(witness.ticks.back(), *latest);
  }
}

class AReplay : public testing::Test {
 protected:
  using Seconds = std::chrono::duration<double>;

  ScratchFolder folder_;
  std::string path_ = quarry::record(folder_ / "room.rec", 30, {.finishes_at = 30});
  Replay replay_{quarry::simulation().schema, path_};
};

TEST_F(AReplay, PlaysAtItsSpeedPausesAndEnds) {
  EXPECT_EQ(replay_.recorded_ticks(), (TickRange{0, 30}));
  EXPECT_EQ(replay_.registry().size(), 0);
  EXPECT_TRUE(replay_.advance(Seconds(0)));
  EXPECT_EQ(replay_.registry().size(), 17);
  for (int i = 0; i < 10; ++i) replay_.advance(Seconds(0.1));
  EXPECT_EQ(replay_.tick(), 4);
  replay_.set_speed(0.5);
  replay_.advance(Seconds(1.25));
  EXPECT_EQ(replay_.tick(), 6);
  EXPECT_NEAR(replay_.render_time(), 5.5, 1e-6);

  replay_.pause();
  EXPECT_TRUE(replay_.advance(Seconds(100)));
  EXPECT_EQ(replay_.tick(), 6);
  EXPECT_TRUE(replay_.step());
  EXPECT_EQ(replay_.tick(), 7);
  EXPECT_FALSE(replay_.close_reason());

  replay_.pause(false);
  replay_.set_speed(1000);
  while (replay_.poll()) {
  }
  EXPECT_EQ(replay_.tick(), 30);
  EXPECT_EQ(replay_.close_reason().value().text, "dug out");
  replay_.seek(3);
  EXPECT_TRUE(replay_.advance(Seconds(0)));
}

TEST_F(AReplay, SaysWhichEventsASeekMissed) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> missed;
  replay_.on_skip(
      [&](std::uint64_t first, std::uint64_t last) { missed.emplace_back(first, last); });
  for (const std::uint64_t tick : {5, 20, 21, 2}) replay_.seek(tick);
  EXPECT_THAT(missed, ElementsAre(testing::Pair(6, 19)));
}

TEST_F(AReplay, CanBePausedButNotMovedByAHook) {
  replay_.on_tick([&] {
    if (replay_.tick() == 9) replay_.pause();
    if (replay_.tick() == 10) replay_.seek(0);
  });
  replay_.advance(Seconds(100));
  EXPECT_EQ(replay_.tick(), 9);
  EXPECT_THAT(error_of([&] { return replay_.step(); }), HasSubstr("from its own hook"));
  EXPECT_TRUE(replay_.step());
  EXPECT_EQ(replay_.tick(), 11);
}

TEST_F(AReplay, RefusesWhatItCannotDo) {
  EXPECT_THROW(replay_.set_speed(0), Error);
  EXPECT_THROW(replay_.set_speed(std::nan("")), Error);
  EXPECT_THROW(replay_.advance(Seconds(-1)), Error);
  EXPECT_THAT(error_of([&] { return Replay(Schema("chess"), path_).tick(); }),
              HasSubstr(R"(is a recording of the game "quarry", not of "chess")"));
  EXPECT_THAT(error_of([&] { return Replay(quarry::simulation().schema, path_, {"eve"}).tick(); }),
              HasSubstr(R"(there is no player "eve" (known: #1 "ann", #2 "bob"))"));
}

}  // namespace
}  // namespace tickwire::test
