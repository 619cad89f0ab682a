#include <map>
#include <tickwire/prediction.hpp>
#include <variant>

#include "games/ledger_game.hpp"

namespace ledger {
namespace {

/// Not described: it travels through an Adapter.
struct Metres {
  double value = 0;
};

}  // namespace
}  // namespace ledger

template <>
struct tickwire::Adapter<ledger::Metres> {
  static double to(ledger::Metres metres) { return metres.value; }
  static ledger::Metres from(double value) { return {value}; }
};

namespace ledger {
namespace {

struct Cart {
  float x = 0.123456F, speed = 0.004321F;
  int gear = 0;
};
struct Push {
  float force;
};
struct Shift {
  int gears;
};
struct Cargo {
  Metres length{0.004};
  std::array<Metres, 2> sides{{{0.004}, {0.003}}};
  std::optional<double> lid = 0.004;
  std::vector<std::vector<float>> rows{{0.004F}};
  std::map<std::string, Cart> spares{{"one", {}}};
  std::variant<int, double> mark = 0.004;
};
BOOST_DESCRIBE_STRUCT(Cart, (), (x, speed, gear))
BOOST_DESCRIBE_STRUCT(Push, (), (force))
BOOST_DESCRIBE_STRUCT(Shift, (), (gears))
BOOST_DESCRIBE_STRUCT(Cargo, (), (length, sides, lid, rows, spares, mark))

// The speed's rounding error flows into x on every step.
void push(Cart& cart, const Push& command) {
  cart.speed += command.force / 7;
  cart.x += cart.speed / 3;
}

void shift(Cart& cart, const Shift& command) {
  if (command.gears > 1) throw Rejection("one gear at a time");
  cart.gear += command.gears;
}

void stretch(Cargo& cargo, const Push& command) {
  const float more = command.force / 7;
  cargo.length.value += more;
  cargo.sides[1].value += more;
  *cargo.lid += more;
  cargo.rows[0][0] += more;
  cargo.spares["one"].x += more;
  std::get<double>(cargo.mark) += more;
}

Schema cart_schema() {
  Schema s{"carts"};
  s.component<Cart>("Cart").precision(0.01);
  s.component<Cargo>("Cargo").precision(0.01);
  s.command<Push>("Push").precision(0.25);
  s.command<Shift>("Shift");
  return s;
}

class Predicting : public testing::Test {
 protected:
  Predicting() {
    me.on_correction([this](const Cart& before, const Cart& after) {
      corrections.push_back(after.x - before.x);
    });
  }

  void set_up(Room& room) {
    room.on_join([](Player player) { player.entity().set(Cart{}, Cargo{}); });
    room.on_command([this](Player player, const Push& command) {
      if (jammed) return player.reject("jammed");
      push(player.entity().get<Cart>(), command);
      stretch(player.entity().get<Cargo>(), command);
    });
    room.on_command([](Player player, const Shift& command) {
      if (Cart* cart = player.entity().try_get<Cart>()) shift(*cart, command);
    });
  }
  Entity in_room() { return game.room().players().at(0).entity(); }
  void catch_up() {
    const std::uint64_t last = ann.send(Shift{0});
    ASSERT_TRUE(game.tick_until([&] { return ann.acked() == last; }));
  }

  bool jammed = false;
  Harness game{cart_schema(), [this](Room& room) { set_up(room); }};
  TestClient& ann = game.join("ann", {.latency = 75ms});
  Prediction<Cart> me{ann, push, shift};
  std::vector<float> corrections;
};

TEST_F(Predicting, At150MsAPlayerMovesAsItSendsAndIsNeverCorrected) {
  const float start = me.value()->x;
  ann.send(Push{21});
  ann.send(Shift{1});
  EXPECT_NEAR(me.value()->x, start + 1, 1e-6);
  EXPECT_EQ(me.value()->gear, 1);
  int waited = 0;
  for (; ann.acked() == 0; ++waited) {
    EXPECT_EQ(ann.entity()->get<Cart>().x, start);
    game.tick();
    EXPECT_NEAR(me.value()->x, start + 1, 1e-6);
  }
  EXPECT_EQ(waited, 10);
  EXPECT_THAT(corrections, IsEmpty());
}

TEST_F(Predicting, RoundingIsNoCorrectionAndDoesNotAddUp) {
  Random random{5};
  ann.network().jitter = 50ms;
  for (int tick = 0; tick < 1500; ++tick) {
    while (random.chance(0.5)) {
      ann.send(Push{static_cast<float>(random.real(-1, 1)) - me.value()->speed});
    }
    if (tick % 400 == 200) ann.drop();
    game.tick();
  }
  catch_up();
  EXPECT_THAT(corrections, IsEmpty());
  EXPECT_NEAR(me.value()->x, in_room().get<Cart>().x, 0.01);
}

TEST_F(Predicting, StepsSmallerThanThePrecisionDoNotMakeItShiver) {
  in_room().set(Cart{5, 5});
  catch_up();
  in_room().set(Cart{0, 0.01F});
  catch_up();
  corrections.clear();
  for (int tick = 1; tick <= 100; ++tick) {
    ann.send(Push{0});
    game.tick();
    ASSERT_NEAR(me.value()->x, 0.01 / 3 * tick, 1e-5);
  }
  EXPECT_THAT(corrections, IsEmpty());
}

TEST_F(Predicting, RoundingIsAllowedForInEveryKindOfField) {
  Prediction<Cargo> cargo{ann, stretch};
  int corrected = 0;
  cargo.on_correction([&](const Cargo&, const Cargo&) { ++corrected; });
  for (int tick = 0; tick < 60; ++tick) {
    ann.send(Push{0.25});
    game.tick();
  }
  catch_up();
  EXPECT_EQ(corrected, 0);
  EXPECT_NEAR(cargo.value()->sides[1].value, in_room().get<Cargo>().sides[1].value, 0.005);

  const std::vector<std::function<void(Cargo&)>> changes{
      [](Cargo& c) { c.length.value += 0.05; },      [](Cargo& c) { c.lid.reset(); },
      [](Cargo& c) { c.rows[0].push_back(1); },      [](Cargo& c) { c.spares["one"].gear = 2; },
      [](Cargo& c) { c.spares["one"].speed = NAN; }, [](Cargo& c) { c.mark = 1; }};
  for (const auto& change : changes) {
    corrected = 0;
    change(in_room().get<Cargo>());
    game.tick(20);
    EXPECT_EQ(corrected, 1) << &change - changes.data();
  }
}

TEST_F(Predicting, WhenTheRoomDisagreesWaitingCommandsAreReplayedOverItsState) {
  in_room().set(Cart{0, 3});
  catch_up();
  corrections.clear();
  for (int tick = 1; tick <= 40; ++tick) {
    ann.send(Push{0});
    if (tick == 20) in_room().get<Cart>().x += 100;
    game.tick();
    EXPECT_NEAR(me.value()->x, tick + (corrections.empty() ? 0 : 100), 1e-3) << tick;
  }
  EXPECT_THAT(corrections, ElementsAre(testing::FloatNear(100, 1e-3F)));
}

TEST_F(Predicting, ARejectedCommandIsTakenBack) {
  const float start = me.value()->x;
  jammed = true;
  ann.send(Push{21});
  catch_up();
  EXPECT_THAT(corrections, ElementsAre(testing::FloatNear(-1, 1e-3F)));
  EXPECT_EQ(me.value()->x, start);
}

TEST_F(Predicting, WhatTheRoomIsSureToRefuseIsNotPredicted) {
  const float start = me.value()->x;
  ann.send(Push{NAN});
  ann.send(Shift{2});
  EXPECT_EQ(me.value()->x, start);
  EXPECT_EQ(me.value()->gear, 0);
  catch_up();
  EXPECT_THAT(corrections, IsEmpty());
}

TEST_F(Predicting, FollowsThePlayerThroughLossOfItsEntityAndARollback) {
  in_room().destroy();
  catch_up();
  EXPECT_FALSE(me.value());
  game.room().players().at(0).set_entity(game.room().registry().create(Cart{50, 0}, Cargo{}));
  ann.send(Shift{1});
  ASSERT_TRUE(game.tick_until([&] { return me.value().has_value(); }));
  EXPECT_EQ(me.value()->x, 50);
  EXPECT_EQ(me.value()->gear, 1);
  catch_up();
  EXPECT_THAT(corrections, IsEmpty());

  ann.send(Shift{1});
  game.crash();
  game.restart();
  await_return(game, ann);
  EXPECT_EQ(me.value()->gear, 0);
}

TEST_F(Predicting, EveryHookSeesThisTicksValue) {
  float seen = 0;
  ann.on_change<Cart>([&](ConstEntity, const Cart*, const Cart*) { seen = me.value()->x; });
  in_room().get<Cart>().x = 9;
  catch_up();
  EXPECT_EQ(seen, 9);
  EXPECT_EQ(corrections.size(), 1);
}

TEST_F(Predicting, CanStartBeforeTheConnectionAndEndBeforeTheClient) {
  auto& bob = game.connect({.name = "bob"}, {.latency = 30ms});
  {
    const Prediction<Cart> early{bob, shift};
    bob.send(Shift{1});
    EXPECT_FALSE(early.value());
    ASSERT_TRUE(game.tick_until([&] { return early.value().has_value(); }));
    EXPECT_EQ(early.value()->gear, 1);
  }
  bob.send(Shift{1});
  game.tick(10);
  EXPECT_EQ(bob.entity()->get<Cart>().gear, 2);
  EXPECT_THAT([&] { const Prediction<Ledger> wrong(bob); },
              ThrowsMessage<Error>(HasSubstr("Ledger")));
}

}  // namespace
}  // namespace ledger
