#include "client/session/server_clock.hpp"
#include "games/ledger_game.hpp"

namespace ledger {
namespace {

TEST(ClientStates, FollowTheConnection) {
  using enum ClientState;
  Harness game{schema(), rules};
  auto& ann = game.connect({.name = "ann"});
  const Heard heard{ann};
  EXPECT_EQ(ann.state(), connecting);
  EXPECT_FALSE(ann.entity());
  game.tick();
  ann.drop();
  await_return(game, ann);
  EXPECT_FALSE(ann.close_reason());
  game.stop();
  EXPECT_THAT(heard.states, ElementsAre(connected, reconnecting, connected, closed));
  EXPECT_THAT(ann, ClosedWith(CloseCode::stopped, "stopped"));
}

TEST(ClientStates, AFirstConnectionIsTriedOnceAndLaterOnesForAWhile) {
  Harness game{schema(), rules};
  auto& never = game.connect({.name = "never"}, {.offline = true});
  auto& ann = game.connect({.name = "ann", .reconnect_for = 5s});
  game.tick();
  EXPECT_THAT(never, ClosedWith(CloseCode::unreachable, "refused"));
  go_offline(ann);
  game.tick(5 * 60 - 1);
  EXPECT_EQ(ann.state(), ClientState::reconnecting);
  game.tick(2 * 60 + 5);
  EXPECT_THAT(ann, ClosedWith(CloseCode::unreachable));
}

TEST(Heartbeats, KeepAClientInARoomThatDoesNotTick) {
  Harness game{schema(), rules, {.tick_rate = 2, .wait_for = 2}};
  auto& watcher = game.spectate();
  const Heard heard{watcher};
  game.tick(200);
  EXPECT_EQ(game.room().tick(), 0);
  EXPECT_THAT(heard.states, IsEmpty());
}

TEST(Heartbeats, ASilentServerCountsAsLost) {
  Harness game{schema(), rules};
  auto& ann = game.connect({.name = "ann", .timeout = 2s});
  game.tick();
  ann.network().stalled = true;
  game.tick(115);
  EXPECT_EQ(ann.state(), ClientState::connected);
  game.tick(10);
  EXPECT_EQ(ann.state(), ClientState::reconnecting);
  ann.network().stalled = false;
  await_return(game, ann);
  EXPECT_THAT(ann, InSync());
}

TEST(Clock, KnowsTheRoundTripAndTheServersTime) {
  Harness game{schema(), rules};
  auto& ann = game.join("ann", {.latency = 75ms});
  game.tick(120);
  EXPECT_NEAR(static_cast<double>(ann.round_trip_time().count()), 150'000, 1'000);
  EXPECT_NEAR(ann.server_time(), static_cast<double>(game.room().tick()), 0.1);
  EXPECT_EQ(ann.tick_rate(), 60);

  ann.network() = {.latency = 10ms, .jitter = 20ms};
  game.tick(std::size_t{20} * 60);
  EXPECT_NEAR(static_cast<double>(ann.round_trip_time().count()), 40'000, 12'000);
  EXPECT_NEAR(ann.server_time(), static_cast<double>(game.room().tick()), 0.75);
}

TEST(Clock, RenderTimeRunsEvenlyBehindJitteryTicks) {
  for (const auto jitter : {0ms, 30ms, 100ms}) {
    SCOPED_TRACE(jitter.count());
    Random random{1};
    detail::ServerClock clock;
    clock.set_tick_rate(50);
    std::uint64_t tick = 100;
    detail::TimePoint next_arrival;
    double last = 0;
    for (auto now = 0ms; now < 20s; now += 2ms) {
      for (; next_arrival.time_since_epoch() <= now; ++tick) {
        clock.tick_arrived(tick, 1, next_arrival, tick == 100);
        const std::chrono::milliseconds late(random.integer<std::int64_t>(0, jitter.count()));
        next_arrival = std::max(next_arrival, detail::TimePoint(20ms * (tick - 99) + late));
      }
      const double time = clock.render_time(detail::TimePoint(now));
      ASSERT_GE(time, last);
      ASSERT_LE(time, static_cast<double>(tick - 1));
      ASSERT_GT(time, static_cast<double>(tick - 1) - 2 - static_cast<double>(jitter / 10ms));
      if (now > 2s) {
        ASSERT_NEAR(time - last, 0.1, 0.0101) << now.count();
      }
      last = time;
    }
  }
}

TEST(Clock, NoTimeStepsBackAfterAStall) {
  Harness game{schema(), rules};
  TestClient& ann = game.join("ann", {.latency = 30ms});
  double server = 0;
  double render = 0;
  for (int tick = 0; tick < 400; ++tick, game.tick()) {
    ann.network().stalled = tick >= 120 && tick < 144;
    ASSERT_GE(ann.server_time(), server) << tick;
    ASSERT_GE(ann.render_time(), render) << tick;
    server = ann.server_time();
    render = ann.render_time();
  }
  EXPECT_NEAR(ann.server_time(), static_cast<double>(game.room().tick()), 0.5);
}

TEST(Clock, ARoomThatIsOverloadedMovesEvenlyAndMoreSlowly) {
  for (const auto jitter : {0, 20}) {
    SCOPED_TRACE(jitter);
    Random random{1};
    detail::ServerClock clock;
    clock.set_tick_rate(60);
    std::uint64_t tick = 0;
    detail::TimePoint next_arrival;
    double last = 0;
    for (auto now = 0ms; now < 20s; now += 16ms) {
      for (; next_arrival.time_since_epoch() <= now; ++tick) {
        clock.tick_arrived(tick, 1, next_arrival, tick == 0);
        next_arrival = detail::TimePoint(25ms * (tick + 1) + 1ms * random.integer(0, jitter));
      }
      const double time = clock.render_time(detail::TimePoint(now));
      ASSERT_TRUE(now < 3s || std::abs((time - last) / (16.0 / 25) - 1) < 0.15) << now.count();
      last = time;
    }
  }
}

TEST(Clock, RenderTimeKeepsUpWithARoomThatRacesOrPauses) {
  detail::ServerClock clock;
  clock.set_tick_rate(50);
  detail::TimePoint now;
  double last = 0;
  for (std::uint64_t tick = 0; tick < 1500; ++tick) {
    now += tick < 500 ? 1ms : tick == 1000 ? 5000ms : tick < 1200 ? 20ms : 100ms;
    clock.tick_arrived(tick, 1, now, tick == 0);
    ASSERT_GE(clock.render_time(now), last) << tick;
    last = clock.render_time(now);
    ASSERT_GT(last, static_cast<double>(tick) - 64) << "Interpolation remembers no more";
  }
}

}  // namespace
}  // namespace ledger
