#include "games/sample_game.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Its "physics" is a counter outside the registry, which shows as the variable "shown".
class OutsideState : public testing::Test {
 protected:
  void set_up(Room& room) {
    const auto physics = std::make_shared<int>(0);
    const Entity global = room.registry().global();
    room.systems().add("step", [=] { global.set_named("shown", ++*physics); });
    room.on_save([=, this] {
      if (broken) throw "the physics is broken";
      global.set_named("kept", *physics);
    });
    room.on_restore([=] { *physics = global.get<int>("kept"); });
  }

  int shown() { return harness.room().registry().global().get<int>("shown"); }

  ScratchFolder folder;
  bool broken = false;
  const Simulation game{sample_schema(), [this](Room& room) { set_up(room); }};
  Harness harness{game,
                  {.tick_rate = 10,
                   .record = folder / "match",
                   .save = folder / "world",
                   .save_interval = std::chrono::seconds(1)}};
};

TEST_F(OutsideState, OutlastsARestart) {
  harness.tick(13);
  harness.restart();
  harness.tick();
  EXPECT_EQ(shown(), 14);
}

TEST_F(OutsideState, ASystemsSwitchNeedsNoHook) {
  harness.room().systems().disable("step");
  harness.restart();
  EXPECT_FALSE(harness.room().systems().enabled("step"));
}

TEST_F(OutsideState, GoesBackWithTheRoomAfterACrash) {
  harness.tick(27);
  harness.crash();
  harness.restart();
  harness.tick();
  EXPECT_EQ(harness.room().tick(), 21);
  EXPECT_EQ(shown(), 21);
}

TEST_F(OutsideState, WhatTheHookWritesReachesClientsAndVerifies) {
  const TestClient& spectator = harness.spectate();
  harness.tick(10);
  EXPECT_EQ(spectator.registry().global().get<int>("kept"), 10);
  harness.tick(15);
  harness.stop();
  const Verification whole = verify(game, folder / "match");
  EXPECT_TRUE(whole) << whole;

  EXPECT_TRUE(verify(game, folder / "match", {.to = 17, .save = folder / "at 17"}));
  Harness resumed{game, {.save = folder / "at 17"}};
  resumed.tick();
  EXPECT_EQ(resumed.room().registry().global().get<int>("shown"), 18);
}

TEST_F(OutsideState, AHookThatThrowsFailsOnlyItsSave) {
  harness.tick(15);
  broken = true;
  harness.tick(10);
  EXPECT_EQ(shown(), 25);
  EXPECT_THAT([&] { harness.stop(); },
              ThrowsMessage<Error>(HasSubstr("on_save: the physics is broken")));
  broken = false;
  harness.restart();
  EXPECT_EQ(shown(), 10);
}

}  // namespace
}  // namespace tickwire::test
