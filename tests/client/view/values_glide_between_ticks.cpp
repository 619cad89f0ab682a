#include <tickwire/interpolation.hpp>

#include "games/ledger_game.hpp"

namespace ledger {
namespace {

struct Pose {
  float x = 0;
  std::array<double, 2> turns{};
  int fuel = 0;
  std::string label;
};
BOOST_DESCRIBE_STRUCT(Pose, (), (x, turns, fuel, label))

Schema pose_schema() {
  Schema s{"poses"};
  s.component<Pose>("Pose");
  s.component<double>("double");
  return s;
}

class Interpolating : public testing::Test {
 protected:
  double now() const { return static_cast<double>(watcher.tick()); }
  float x_at(double time) const { return poses.at(ship, time).x; }
  void move_to(float x) {
    ship.set(Pose{x});
    game.tick();
  }

  Harness game{pose_schema(), [](Room&) {}};
  Registry& registry = game.room().registry();
  TestClient& watcher = game.spectate();
  Interpolation<Pose> poses{watcher, {.history = 8}};
  Entity ship = registry.create();
};

TEST_F(Interpolating, EveryNumberGlidesAndTheMirrorStaysAsItIs) {
  ship.set(Pose{0, {1, 2}, 100, "old"});
  game.tick();
  ship.set(Pose{4, {5, -2}, 200, "new"});
  game.tick();
  const Pose between = poses.at(ship, now() - 0.75);
  EXPECT_EQ(between.x, 1);
  EXPECT_THAT(between.turns, ElementsAre(2, 1));
  EXPECT_EQ(between.fuel, 125);
  EXPECT_EQ(between.label, "old");
  EXPECT_EQ(poses.at(ship, now()).label, "new");
  EXPECT_EQ(watcher.registry().get(ship).get<Pose>().x, 4);
}

TEST_F(Interpolating, WhatStoodStillStartsOnTheTickThatItMoved) {
  move_to(0);
  game.tick(100);
  move_to(10);
  game.tick(2);
  EXPECT_EQ(x_at(now() - 3.5), 0);
  EXPECT_EQ(x_at(now() - 2.5), 5);
  EXPECT_EQ(x_at(now() - 1.5), 10);
}

TEST_F(Interpolating, NothingIsMadeUpOutsideTheHistory) {
  for (int x = 1; x <= 20; ++x) move_to(static_cast<float>(x));
  EXPECT_EQ(x_at(now() + 5), 20);
  EXPECT_EQ(x_at(std::nan("")), 20);
  EXPECT_EQ(x_at(now() - 7.5), 12.5);
  EXPECT_EQ(x_at(now() - 15), 12) << "only eight ticks are kept";
}

TEST_F(Interpolating, NothingGlidesAcrossASkipOrARollback) {
  move_to(0);
  move_to(1);
  watcher.drop();
  ship.set(Pose{50});
  await_return(game, watcher);
  EXPECT_EQ(x_at(now() - 0.5), 50);
  EXPECT_EQ(x_at(0), 50);
  move_to(52);
  EXPECT_EQ(x_at(now() - 0.5), 51);

  game.crash();
  game.restart();
  ASSERT_EQ(game.room().registry().create(Pose{-7}).id(), ship.id());
  await_return(game, watcher);
  EXPECT_EQ(x_at(now() - 0.5), -7);
}

TEST_F(Interpolating, WhatReturnsOrReusesAnIndexHasNoPast) {
  move_to(0);
  move_to(1);
  ship.remove<Pose>();
  game.tick();
  EXPECT_THAT([&] { x_at(0); }, ThrowsMessage<Error>(HasSubstr("Pose")));
  move_to(10);
  EXPECT_EQ(x_at(0), 10);
  move_to(11);
  ship.destroy();
  const Entity heir = registry.create(Pose{30});
  ASSERT_EQ(heir.id().index(), ship.id().index());
  game.tick();
  EXPECT_EQ(poses.at(heir, now() - 1.5).x, 30);
  EXPECT_THROW(x_at(0), Error);
}

TEST_F(Interpolating, ServesInheritedAndNamedComponentsAndOtherBlends) {
  const auto short_way = [](double from, double to, double fraction) {
    return from + std::remainder(to - from, 360) * fraction;
  };
  const Interpolation<double> headings{watcher, {.name = "heading", .blend = short_way}};
  const Entity copy = ship.set_named("heading", 350.0).instantiate();
  move_to(0);
  ship.set_named("heading", 10.0);
  move_to(2);
  EXPECT_EQ(poses.at(copy, now() - 0.5).x, 1);
  EXPECT_EQ(headings.at(ship, now() - 0.75), 355);
}

TEST_F(Interpolating, CanStartAndEndAtAnyTime) {
  move_to(0);
  {
    const Interpolation<Pose> brief{watcher};
    EXPECT_EQ(brief.at(ship, 0).x, 0);
    move_to(2);
    EXPECT_EQ(brief.at(ship, now() - 0.5).x, 1);
  }
  move_to(4);
  EXPECT_EQ(x_at(now() - 0.5), 3);
}

TEST_F(Interpolating, MatchesAFullRecordOfRandomMotion) {
  Random random{3};
  std::vector<Entity> ships(10);
  for (Entity& each : ships) each = registry.create(Pose{});
  game.tick();
  std::vector<std::vector<float>> record{std::vector<float>(ships.size())};
  for (int tick = 0; tick < 100; ++tick) {
    record.push_back(record.back());
    for (std::size_t i = 0; i < ships.size(); ++i) {
      if (random.chance(0.3)) record.back()[i] = static_cast<float>(random.integer(-99, 99));
      ships[i].get<Pose>().x = record.back()[i];
    }
    game.tick();
    for (std::size_t ago = 1; ago <= 8 && ago < record.size(); ++ago) {
      const auto from = record.end() - 1 - static_cast<std::ptrdiff_t>(ago);
      for (std::size_t i = 0; i < ships.size(); ++i) {
        ASSERT_EQ(poses.at(ships[i], now() - static_cast<double>(ago) + 0.25).x,
                  0.75F * from[0][i] + 0.25F * from[1][i]);
      }
    }
  }
}

TEST_F(Interpolating, AtTheRenderTimeSteadyMotionLooksSteadyThroughJitter) {
  const Interpolation<Pose> smooth{watcher};
  watcher.network() = {.latency = 40ms, .jitter = 50ms};
  move_to(0);
  game.room().systems().add("drift", [](Pose& pose) { pose.x += 1; });
  game.tick(120);
  for (int frame = 0; frame < 300; ++frame) {
    const float before = smooth.at(ship, watcher.render_time()).x;
    game.tick();
    ASSERT_NEAR(smooth.at(ship, watcher.render_time()).x - before, 1, 0.11) << frame;
  }
}

}  // namespace
}  // namespace ledger
