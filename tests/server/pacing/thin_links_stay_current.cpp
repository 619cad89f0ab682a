#include <gmock/gmock.h>

#include <tickwire/matchers.hpp>

#include "bench/thin_links.hpp"
#include "bench/war.hpp"
#include "swarm.hpp"

namespace thin_links {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using tickwire::Harness;
using tickwire::Network;
using tickwire::Player;
using tickwire::RoomOptions;
using tickwire::TestClient;

constexpr tickwire::RoomLimits half_a_second{.lag = 500ms};

RoomOptions swarm_of(int entities, double tick_rate = 60) {
  return {.tick_rate = tick_rate,
          .settings = {{"entities", std::to_string(entities)}},
          .limits = half_a_second};
}

// A small swarm, with one player whose link has been perfect so far.
class ThinLink : public testing::Test {
 protected:
  void start(const RoomOptions& options = swarm_of(200), Network network = {.latency = 40ms}) {
    harness_.emplace(with_beats(swarm::simulation()), options);
    network.buffered = true;
    client_ = &harness_->connect({.name = "ann"}, network);
    beats_.emplace(*client_);
    client_->on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    run(1);
    stream_ = run(2).bytes_per_second;
  }
  Course run(double seconds) { return follow(*harness_, *client_, seconds); }
  /// 0 is no limit.
  void carry(double share_of_stream) {
    client_->network().bytes_per_second = static_cast<std::size_t>(share_of_stream * stream_);
  }
  Player player() { return harness_->room().players().at(0); }

  std::optional<Harness> harness_;
  TestClient* client_ = nullptr;
  std::optional<BeatCheck> beats_;
  double stream_ = 0;
};

// The player's link carries a share of its stream for 90 seconds, and then recovers.
Course war_on(double share) {
  Harness harness(with_beats(war::simulation(true)),
                  {.tick_rate = war::tick_rate, .limits = half_a_second});
  harness.tick(war::battle_tick);
  TestClient& client = harness.join("ann", {.latency = 25ms, .buffered = true});
  const BeatCheck beats(client);
  harness.tick(20);
  const double stream = follow(harness, client, 10).bytes_per_second;
  client.network().bytes_per_second = static_cast<std::size_t>(share * stream);
  Course thin = follow(harness, client, 90);
  EXPECT_EQ(thin.skips, 0);

  client.network().bytes_per_second = 0;
  follow(harness, client, 5);
  EXPECT_THAT(follow(harness, client, 5).strides, Each(1));
  EXPECT_EQ(beats.faults(), 0);
  harness.settle();
  EXPECT_THAT(client, tickwire::InSync());
  return thin;
}

TEST(ThinLinks, AWarOnTwoThirdsOfItsStreamStaysCurrent) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "its 3,500 ticks take minutes under a sanitizer";
#endif
  const Course thin = war_on(2.0 / 3);
  EXPECT_LE(thin.behind_at(0.5), 0.5);
  EXPECT_LE(thin.behind_at(0.99), 1);
  EXPECT_GE(thin.ticks_per_second(), 4);
}

// Every 4th tick of this war takes 58% of its stream, so it must do with every 8th.
TEST(ThinLinks, AWarOnHalfItsStreamStaysWithinASecond) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "its 3,500 ticks take minutes under a sanitizer";
#endif
  const Course thin = war_on(0.5);
  EXPECT_LE(thin.behind_at(0.5), 0.6);
  EXPECT_LE(thin.behind_at(0.99), 1);
  EXPECT_GE(thin.ticks_per_second(), 2.5);
}

TEST(ThinLinks, TheSwarmThroughAProxyIsUnderASecondBehind) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "its 1,800 ticks take minutes under a sanitizer";
#endif
  Harness harness(swarm::simulation(), swarm_of(10'000));
  TestClient& client = harness.spectate({.bytes_per_second = 150'000, .buffered = true});
  follow(harness, client, 10);
  const Course course = follow(harness, client, 20);
  EXPECT_LT(course.behind_at(1), 1);
  EXPECT_EQ(course.skips, 0);
}

TEST_F(ThinLink, WithoutALimitEveryTickComesAndTheGameCanSeeHowLate) {
  RoomOptions options = swarm_of(200);
  options.limits = {};
  start(options);
  EXPECT_NEAR(player().round_trip_time() / 1.0ms, 80, 1);
  EXPECT_NEAR(player().lag() / 1.0ms, 40, 17);
  carry(0.5);
  const Course course = run(10);
  EXPECT_THAT(course.strides, Each(1));
  EXPECT_GT(course.behind.back(), 4.5);
  EXPECT_NEAR(player().lag() / 1.0s, course.behind.back(), 0.5);
  EXPECT_EQ(player().stride(), 1);
}

TEST_F(ThinLink, ItThinsWithinASecondAndThenHoldsItsStride) {
  start();
  carry(0.5);
  run(1);
  EXPECT_GT(player().stride(), 1);
  run(9);
  const Course steady = run(20);
  EXPECT_LE(steady.stride_changes(), 2);
  EXPECT_LE(steady.behind_at(1), 0.6);
  EXPECT_GT(steady.bytes_per_second, 0.3 * stream_);
  EXPECT_EQ(player().stride(), client_->stride());
  EXPECT_NEAR(player().lag() / 1.0s, steady.behind_at(0.5), 0.15);
  EXPECT_NEAR(player().round_trip_time() / 1.0ms, 80, 10);
  EXPECT_EQ(beats_->faults(), 0);
}

struct Trouble {
  double share;
  double tick_rate;
  std::chrono::milliseconds jitter;
  bool buffered;
};

class AnyThinLink : public ThinLink, public testing::WithParamInterface<Trouble> {};

TEST_P(AnyThinLink, IsKeptUpWithAndUsedAgainWithinFiveSeconds) {
  const auto [share, tick_rate, jitter, buffered] = GetParam();
  start(swarm_of(100, tick_rate), {.latency = 40ms, .jitter = jitter});
  client_->network().buffered = buffered;
  carry(share);
  run(15);
  const Course thin = run(15);
  const double longest_gap = std::ranges::max(thin.strides) / tick_rate;
  EXPECT_LE(thin.behind_at(0.5), 0.5 + longest_gap);
  EXPECT_LE(thin.behind_at(0.99), 1 + 2 * longest_gap);
  EXPECT_GT(thin.bytes_per_second, 0.5 * share * stream_);
  carry(0);
  run(5);
  EXPECT_THAT(run(3).strides, Each(1));
  EXPECT_EQ(beats_->faults(), 0);
}

INSTANTIATE_TEST_SUITE_P(Links, AnyThinLink,
                         testing::Values(Trouble{0.97, 60, 0ms, true}, Trouble{0.7, 60, 30ms, true},
                                         Trouble{0.5, 60, 0ms, false}, Trouble{0.3, 60, 30ms, true},
                                         Trouble{0.3, 20, 0ms, false}, Trouble{0.4, 20, 0ms, true},
                                         Trouble{0.6, 128, 10ms, true}));

TEST_F(ThinLink, ALongWayIsNoReasonToThin) {
  start(swarm_of(100), {.latency = 400ms, .jitter = 50ms});
  EXPECT_THAT(run(10).strides, Each(1));
}

TEST_F(ThinLink, AWayThatGetsLongerIsSoonTakenForWhatItIs) {
  start(swarm_of(100));
  client_->network().latency = 300ms;
  run(20);
  EXPECT_THAT(run(5).strides, Each(1));
  EXPECT_NEAR(player().round_trip_time() / 1.0ms, 600, 1);
}

TEST_F(ThinLink, AnOutageLosesNoEventAndEndsWithEveryTick) {
  start(swarm_of(100, 10));
  client_->network().stalled = true;
  run(9);
  EXPECT_GE(player().stride(), 32);
  client_->network().stalled = false;
  EXPECT_EQ(run(5).skips, 0);
  EXPECT_THAT(run(1).strides, Each(1));
  EXPECT_EQ(beats_->faults(), 0);
}

TEST_F(ThinLink, OnlyALinkTooThinForTheLongestStrideIsSkipped) {
  start(swarm_of(100));
  carry(0.03);
  const Course first = run(100);
  EXPECT_THAT(first.strides, testing::Contains(64));
  const Course later = run(100);
  EXPECT_GT(later.skips, 1);
  EXPECT_LT(later.behind_at(1), 45) << first.behind_at(1);
}

TEST_F(ThinLink, ABudgetCapsAPlayerInARoomWithoutALimit) {
  RoomOptions options = swarm_of(200);
  options.limits = {};
  start(options);
  const auto budget = static_cast<std::size_t>(0.4 * stream_);
  player().set_budget(budget);
  run(3);
  const Course capped = run(20);
  EXPECT_LE(capped.bytes_per_second, static_cast<double>(budget));
  EXPECT_GT(capped.bytes_per_second, static_cast<double>(budget) / 2);
  player().set_budget(0);
  run(1);
  EXPECT_THAT(run(1).strides, Each(1));
  EXPECT_EQ(beats_->faults(), 0);
  EXPECT_THROW(player().set_budget(static_cast<std::size_t>(-1)), tickwire::Error);
}

// The steps of every tick are shared, so the client must be told them.
TEST_F(ThinLink, TheWayBackCostsFarLessThanASnapshot) {
  start(swarm_of(1000), {});
  const std::size_t snapshot = harness_->spectate().received().size();
  player().set_budget(static_cast<std::size_t>(0.45 * stream_));
  run(5);
  const Course thinned = run(2);
  ASSERT_GE(client_->stride(), 4);
  const double usual = thinned.bytes_per_second / thinned.ticks_per_second();
  player().set_budget(0);
  std::size_t before = 0;
  while (player().stride() > 1) {
    before = client_->received().size();
    harness_->tick();
  }
  const double extra = static_cast<double>(client_->received().size() - before) - usual;
  EXPECT_LT(extra, static_cast<double>(snapshot) / 5);
}

TEST(ThinLinks, LockstepAndFastRoomsNeverThin) {
  for (const bool lockstep : {true, false}) {
    RoomOptions options = swarm_of(50);
    (lockstep ? options.lockstep : options.fast) = true;
    Harness harness(swarm::simulation(), options);
    TestClient& client = harness.join("ann", {.bytes_per_second = 1000, .buffered = true});
    harness.room().players().at(0).set_budget(100);
    const Course course = follow(harness, client, 5);
    EXPECT_GT(course.strides.size(), 20);
    EXPECT_THAT(course.strides, Each(1));
  }
}

TEST(ThinLinks, ALimitThatMakesNoSenseIsRefusedAtTheStart) {
  for (const double seconds : {-1.0, 0.001, 1e9, std::nan("")}) {
    const RoomOptions options{.limits = {.lag = std::chrono::duration<double>(seconds)}};
    EXPECT_THAT([&] { Harness(swarm::simulation(), options); },
                testing::ThrowsMessage<tickwire::Error>(testing::HasSubstr("limit on lag")));
  }
}

}  // namespace
}  // namespace thin_links
