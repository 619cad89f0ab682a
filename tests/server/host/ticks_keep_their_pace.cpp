#include <gmock/gmock.h>

#include <thread>

#include "host/host.hpp"
#include "host/pacer.hpp"
#include "support/raw_client.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using detail::Pacer;

const Pacer::Clock::time_point pacer_start{1h};

TEST(Pacer, DoesNotDriftWhenEveryTickIsALittleLate) {
  Pacer pacer;
  pacer.set_rate(60, pacer_start);
  for (int tick = 1; tick < 60 * 3600; ++tick) ASSERT_EQ(pacer.begin_tick(pacer.due() + 3ms), 0s);
  EXPECT_EQ(pacer.due(), pacer_start + 1h);
}

TEST(Pacer, MakesUpForAShortDelay) {
  Pacer pacer;
  pacer.set_rate(100, pacer_start);
  int ticks = 0;
  for (const auto now = pacer_start + 55ms; pacer.due() <= now; ++ticks) pacer.begin_tick(now);
  EXPECT_EQ(ticks, 5);
  EXPECT_EQ(pacer.due(), pacer_start + 60ms);
}

TEST(Pacer, GivesUpALongDelayInsteadOfBursting) {
  Pacer pacer;
  pacer.set_rate(100, pacer_start);
  EXPECT_EQ(pacer.begin_tick(pacer_start + 5s), 4990ms);
  EXPECT_EQ(pacer.due(), pacer_start + 5010ms);
}

TEST(Pacer, ANewRateTakesEffectFromNow) {
  Pacer pacer;
  pacer.set_rate(0.001, pacer_start);
  pacer.set_rate(10, pacer_start + 1s);
  EXPECT_EQ(pacer.due(), pacer_start + 1100ms);
  pacer.set_rate({}, pacer_start + 1s);
  EXPECT_EQ(pacer.begin_tick(pacer_start + 9s), 0s);
  EXPECT_LE(pacer.due(), pacer_start + 9s);
}

// It is held, with no sign of when that ends, as by a slow disk.
struct SilentlyHeldFeed final : detail::Feed {
  void admit(detail::Session&, const v1::Hello&) override {}
  void handle(detail::Session&, const detail::ClientFrame&) override {}
  void release(detail::Session&) override {}
  std::optional<double> pace() const override { return {}; }
  bool ready() override {
    ++times_asked;
    return Pacer::Clock::now() >= held_until;
  }
  void tick(detail::TimePoint) override { ticked = true; }
  bool ended() const override { return ticked; }
  void stop() override {}
  std::optional<std::string> finish() override { return {}; }

  Pacer::Clock::time_point held_until = Pacer::Clock::now() + 300ms;
  int times_asked = 0;
  bool ticked = false;
};

TEST(TickLoop, AHeldFeedResumesByItselfWithoutSpinning) {
  const auto feed = std::make_shared<SilentlyHeldFeed>();
  detail::Host host{{.listen = "off"}, detail::make_logger("off"), [&](auto&&...) {
                      return std::shared_ptr<detail::Feed>(feed);
                    }};
  host.router().open({});
  host.run();
  EXPECT_TRUE(feed->ticked);
  EXPECT_LT(feed->times_asked, 60);
}

TEST(TickLoop, APacedRoomIsNeverAheadOfTheClock) {
  Server server{chatter(),
                {.listen = "off", .room = {.tick_rate = 200, .last_tick = 40}, .log_level = "off"}};
  const auto begin = Pacer::Clock::now();
  server.run();
  EXPECT_GE(Pacer::Clock::now() - begin, 200ms);
  EXPECT_EQ(server.room().tick(), 40U);
}

TEST(TickLoop, AnOverloadedRoomSaysSoOnceAndStillServesEveryTick) {
  Simulation heavy = chatter();
  heavy.set_up = [light = heavy.set_up](Room& room) {
    light(room);
    room.systems().add("toil", [] { std::this_thread::sleep_for(20ms); });
  };
  RunningServer server{heavy, {.room = {.tick_rate = 1000}}};
  ASSERT_TRUE(server.logs("warning: the room is overloaded"));

  RawClient client{server->address()};
  client.say_hello();
  const std::uint64_t first = client.read_tick();
  for (std::uint64_t step = 1; step <= 20; ++step) ASSERT_EQ(client.read_tick(), first + step);
  const std::string log = server.log();
  EXPECT_EQ(log.find("overloaded"), log.rfind("overloaded")) << log;
}

TEST(TickLoop, ALockstepRoomTicksOnceForEachAnswer) {
  RunningServer server{chatter(), {.room = {.fast = true, .lockstep = true, .wait_for = 1}}};
  RawClient client{server->address()};
  client.say_hello();
  for (std::uint64_t tick = 0; tick < 50; ++tick) {
    ASSERT_EQ(client.read_tick(), tick);
    client.answer();
  }
  client.read_tick();
  server->stop();
  client.read_to_end();
  server.join();
  EXPECT_EQ(server->room().tick(), 50U);
}

}  // namespace
}  // namespace tickwire::test
