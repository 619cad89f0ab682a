#include <gmock/gmock.h>

#include <tickwire/harness.hpp>

#include "games/kart.hpp"
#include "schema/typed/encoder.hpp"
#include "support/client_session_of.hpp"
#include "tickwire/v1/session.pb.h"

namespace kart {
namespace {

using namespace std::chrono_literals;
using namespace tickwire;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Inputs : public testing::Test {
 protected:
  Entity kart() { return game.room().players().at(0).entity(); }
  double x() { return kart().get<const Spot>().x; }

  /// As a client of its own making would: `ann` itself must send nothing.
  void forge(const Pad& pad, bool held) {
    const detail::LocalSchema types(schema(), detail::SchemaForm::client);
    v1::ClientMessage message;
    v1::Command& command = *message.mutable_command();
    command.set_sequence(++forged);
    command.set_held(held);
    command.mutable_value()->set_type(types.each_tick()->number);
    detail::Encoder(types, types.each_tick()->number)
        .encode(&pad, *command.mutable_value()->mutable_value());
    test::session_of(ann).send(message);
  }

  Harness game{simulation()};
  TestClient& ann = game.join("ann");
  std::uint64_t forged = 0;
};

TEST_F(Inputs, OneHoldsUntilTheNextAndWithoutLatencyActsInTheNextTick) {
  ann.send(Pad{1});
  game.tick(10);
  EXPECT_EQ(x(), 10);
  ann.send(Pad{-2});
  game.tick();
  EXPECT_EQ(x(), 8);
  EXPECT_EQ(ann.acked(), 11);
  EXPECT_EQ(ann.figures().starved_inputs, 0);
}

TEST_F(Inputs, TheBufferGrowsWithJitterAndShrinksWithoutIt) {
  ann.network() = {.latency = 50ms, .jitter = 80ms};
  ann.send(Pad{1});
  const auto mean_buffer = [&] {
    double sum = 0;
    for (int tick = 0; tick < 300; ++tick, game.tick()) {
      sum += static_cast<double>(ann.figures().buffered_inputs);
    }
    return sum / 300;
  };
  game.tick(300);
  const std::uint64_t starved = ann.figures().starved_inputs;
  EXPECT_GT(starved, 0);
  EXPECT_THAT(mean_buffer(), testing::AllOf(testing::Gt(2), testing::Lt(6)));
  EXPECT_LE(ann.figures().starved_inputs - starved, 3);
  ann.network().jitter = {};
  game.tick(300);
  EXPECT_LT(mean_buffer(), 1.5);
}

TEST_F(Inputs, AMissingOneRepeatsTheLastForAQuarterOfASecond) {
  forge({1}, true);
  game.tick(100);
  EXPECT_EQ(x(), 1 + 15);
}

TEST_F(Inputs, OneThatIsNotHeldCountsForOneTickAndTooManyAreRejected) {
  forge({1}, false);
  game.tick(10);
  EXPECT_EQ(x(), 1);
  for (int i = 0; i < 100; ++i) forge({1}, false);
  game.tick(100);
  EXPECT_EQ(x(), 1 + 30);
  EXPECT_THAT(ann.received(), HasSubstr("too many inputs are waiting"));
}

TEST_F(Inputs, ALateOneDoesNotMoveThePlayerTwice) {
  forge({1}, true);
  game.tick(5);
  for (int i = 0; i < 4; ++i) forge({1}, true);
  forge({0}, true);
  game.tick(3);
  EXPECT_EQ(x(), 5);
}

TEST_F(Inputs, AQuickClockGainsNoSpeedAndLosesNoPress) {
  for (int tick = 0; tick < 200; ++tick) {
    for (int i = 0; i < 3; ++i) forge({.dx = 1, .jump = tick % 10 == 0 && i == 1}, true);
    game.tick();
    ASSERT_EQ(x(), tick + 1);
    ASSERT_LE(ann.figures().buffered_inputs, 20);
  }
  EXPECT_EQ(kart().get<Driver>().jumps, 20);
}

TEST_F(Inputs, StaleOnesExpire) {
  for (int i = 0; i < 358; ++i) forge({.dx = 1, .jump = i == 10 || i == 350}, true);
  game.tick();
  EXPECT_EQ(x(), 1);
  game.tick(100);
  EXPECT_LT(x(), 25);
  EXPECT_EQ(kart().get<Driver>().jumps, 1);
}

TEST_F(Inputs, ThoseThatAStalledLinkHeldUpAreStaleByTheirAge) {
  forge({}, true);
  game.tick(300);
  for (int i = 0; i < 180; ++i) forge({.jump = i == 170}, true);
  game.tick(300);
  EXPECT_EQ(kart().get<Driver>().jumps, 0);
  forge({.jump = true}, true);
  game.tick();
  EXPECT_EQ(kart().get<Driver>().jumps, 1) << "after a pause, an input is fresh";
}

TEST_F(Inputs, FiveSecondsOfflineAreNotMadeUpFor) {
  ann.network().latency = 50ms;
  ann.send(Pad{1});
  game.tick(60);
  ann.network().offline = true;
  ann.drop();
  const double before = x();
  for (int tick = 0; tick < 300; ++tick, game.tick()) ann.send(Pad{.dx = 1, .jump = tick % 9 == 0});
  EXPECT_EQ(x(), before);
  ann.network().offline = false;
  for (int tick = 0; tick < 400; ++tick) {
    const double last = x();
    game.tick();
    ASSERT_LE(x() - last, 1);
  }
  EXPECT_GT(x(), before + 100);
  EXPECT_EQ(kart().get<Driver>().jumps, 0);
}

TEST_F(Inputs, ACommandKeepsItsPlaceAmongThem) {
  ann.network() = {.latency = 30ms, .jitter = 60ms};
  std::vector<double> places;
  game.room().on_command([&](Player, const Look&) { places.push_back(x()); });
  ann.send(Pad{});
  game.tick(200);
  const std::uint64_t first = ann.sent();
  std::vector<double> expected;
  for (int frame = 0; frame < 100; ++frame, game.tick()) {
    ann.send(Pad{1});
    expected.push_back(static_cast<double>(ann.sent() - first - expected.size()));
    ann.send(Look{});
  }
  game.tick(30);
  // A handler runs in the tick of the input before it, ahead of the systems.
  EXPECT_THAT(places, testing::Pointwise(testing::DoubleNear(2), expected));
}

TEST_F(Inputs, TheyGoToWhatThePlayerOwnsForAsLongAsItDoes) {
  const PlayerId id = ann.player().value();
  const Entity trailer = game.room().registry().create(Spot{}, Driver{}, owned_by(id));
  const Entity robot = game.room().registry().create(Spot{}, Driver{}, Input<Pad>{{3}});
  ann.send(Pad{1});
  game.tick(5);
  trailer.remove<Owner>();
  game.tick(5);
  EXPECT_EQ(trailer.get<Spot>().x, 5);
  EXPECT_EQ(robot.get<Spot>().x, 30);
}

TEST(InputsInLockstep, EachTickHasExactlyTheNextOne) {
  Harness game{simulation(), {.lockstep = true}};
  TestClient& ann = game.join("ann", {.latency = 20ms, .jitter = 40ms});
  ann.on_tick([&] { ann.send(Pad{static_cast<double>(ann.tick() + 1)}); });
  game.room().systems().add("check", [first = ann.tick() + 1](Room& room, const Input<Pad>& pad) {
    ASSERT_TRUE(room.tick() <= first || pad->dx == static_cast<double>(room.tick())) << room.tick();
  });
  game.tick(300);
  EXPECT_GT(game.room().tick(), 40);
}

class PressesAtAnyFrameRate : public testing::TestWithParam<std::uint64_t> {};

TEST_P(PressesAtAnyFrameRate, EachCountsOnce) {
  Random random(GetParam());
  Harness game{simulation()};
  TestClient& ann = game.join("ann", {.latency = std::chrono::milliseconds(random.integer(0, 120)),
                                      .jitter = std::chrono::milliseconds(random.integer(0, 150))});
  int presses = 0;
  for (int tick = 0, rest = 0; tick < 600; ++tick, game.tick()) {
    for (int frames = random.integer(0, 4); frames > 0; --frames) {
      const bool jump = rest-- <= 0 && random.chance(0.2);
      if (jump) rest = 12;
      presses += jump ? 1 : 0;
      ann.send(Pad{random.real(-1, 1), 0, jump});
    }
  }
  game.tick(60);
  EXPECT_EQ(ann.entity().value().get<Driver>().jumps, presses);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PressesAtAnyFrameRate, testing::Range<std::uint64_t>(1, 7));

TEST_F(Inputs, MistakesSayWhatIsWrong) {
  EXPECT_THAT([&] { ann.send(Pad{std::nan("")}); }, ThrowsMessage<Error>(HasSubstr("dx")));
  EXPECT_THAT([&] { game.spectate().send(Pad{}); }, ThrowsMessage<Error>(HasSubstr("spectator")));
  EXPECT_THAT([&] { game.room().on_command([](Player, const Pad&) {}); },
              ThrowsMessage<Error>(HasSubstr("a system reads it")));

  Schema two = schema();
  two.command<Drone>("Steer").each_tick();
  EXPECT_THAT([&] { Harness(two, [](Room&) {}); }, ThrowsMessage<Error>(HasSubstr("one input")));
  EXPECT_THAT([&] { two.event<Pad>("Pad").each_tick(); },
              ThrowsMessage<Error>(HasSubstr("only a command")));
  Schema sampled{"sampled"};
  sampled.component<Spot>("Spot").rate(5).predicted();
  EXPECT_THAT([&] { Harness(sampled, [](Room&) {}); },
              ThrowsMessage<Error>(HasSubstr("cannot have a rate")));
  Registry bare;
  EXPECT_THAT([&] { Systems().add("fall", [](const Step&) {}).run(bare); },
              ThrowsMessage<Error>(HasSubstr("only a room or a view")));
}

}  // namespace
}  // namespace kart
