#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/view.hpp>

#include "games/kart.hpp"
#include "support/lossy_network.hpp"
#include "support/scratch_folder.hpp"

namespace kart {
namespace {

using namespace std::chrono_literals;
using namespace tickwire;

// Counts the bombs that a view has shown and lost.
struct Bombs {
  explicit Bombs(View& view) {
    view.on_create([this](ConstEntity entity) { made += entity.has<Bomb>() ? 1 : 0; });
    view.on_remove([this](ConstEntity entity) { gone += entity.has<Bomb>() ? 1 : 0; });
  }

  int made = 0;
  int gone = 0;
};

class RunningAhead : public testing::Test {
 protected:
  RunningAhead() { play(120, {}); }

  void play(int frames, const Pad& pad) {
    for (; frames > 0; --frames) {
      game.tick();
      ann.send(pad);
    }
  }
  Entity kart() { return game.room().players().at(0).entity(); }
  Spot drawn() const { return view.entity().value().get<Spot>(); }

  Harness game{simulation()};
  Registry& world = game.room().registry();
  TestClient& ann = game.join("ann", {.latency = 50ms});
  std::vector<std::pair<bool, bool>> steps;
  View view{ann,
            [this](Systems& systems) {
              driving(systems);
              systems.add("note", [this](const Step& step) {
                steps.emplace_back(step.restored, step.replayed);
              });
            },
            {.also_predict = [](ConstEntity entity) { return entity.has_tag("close"); }}};
  Bombs bombs{view};
};

TEST_F(RunningAhead, AnInputShowsInItsOwnFrameAndNothingRollsBackWhileTheRoomAgrees) {
  const Client::Figures before = ann.figures();
  play(1, {1});
  EXPECT_GT(drawn().x, 0);
  play(200, {0.37});
  EXPECT_GT(drawn().x, kart().get<Spot>().x + 2 * 0.37);
  play(30, {});
  EXPECT_NEAR(drawn().x, kart().get<Spot>().x, 1e-9);
  EXPECT_EQ(ann.figures().rollbacks, before.rollbacks);
  EXPECT_EQ(ann.figures().corrections, 0);
}

TEST_F(RunningAhead, ACorrectionRollsBackOnceAndIsSmoothed) {
  std::vector<double> corrections;
  view.on_correction<Spot>([&](ConstEntity, const Spot& before, const Spot& after) {
    corrections.push_back(after.y - before.y);
  });
  const Client::Figures before = ann.figures();
  steps.clear();
  kart().get<Spot>().y = 8;
  for (int frame = 0; frame < 90; ++frame) {
    const double last = drawn().y;
    play(1, {1});
    ASSERT_THAT(drawn().y - last, testing::AllOf(testing::Ge(0), testing::Lt(8.0 / 5)));
  }
  EXPECT_EQ(drawn().y, 8);
  EXPECT_THAT(corrections, testing::ElementsAre(8));
  const std::uint64_t depth = ann.figures().replayed_ticks - before.replayed_ticks;
  EXPECT_EQ(ann.figures().rollbacks - before.rollbacks, 1);
  EXPECT_THAT(depth, testing::AllOf(testing::Ge(5), testing::Le(8)));
  EXPECT_EQ(std::ranges::count(steps, true, &std::pair<bool, bool>::first), 1);
  EXPECT_EQ(std::ranges::count(steps, true, &std::pair<bool, bool>::second), depth);
}

TEST_F(RunningAhead, ABirthAppearsOnceThroughRollbacksAndBecomesTheRooms) {
  play(1, {.drop = true});
  ASSERT_EQ(bombs.made, 1);
  const ConstEntity bomb = view.registry().query(has<Bomb>()).first().value();
  EXPECT_TRUE(bomb.has_tag("lit"));
  for (int frame = 0; frame < 25; ++frame) {
    ++kart().get<Spot>().turn;
    const double y = bomb.get<Spot>().y;
    play(1, {});
    ASSERT_NEAR(bomb.get<Spot>().y - y, 1, frame < 2 ? 1 : 0.11) << frame;
  }
  const Entity real = world.get(view.room_id(bomb));
  EXPECT_TRUE(real.has<Bomb>());
  EXPECT_EQ(view.find(real), bomb);
  real.add_tag("ticking");
  play(10, {});
  EXPECT_TRUE(bomb.has_tag("ticking"));
  play(7, {});
  EXPECT_FALSE(bomb.alive()) << "its end is predicted too";
  EXPECT_TRUE(ann.registry().find(real));
  play(30, {});
  EXPECT_EQ(std::pair(bombs.made, bombs.gone), std::pair(1, 1));
}

TEST_F(RunningAhead, ABirthThatTheRoomDidNotMakeGoes) {
  kart().get<Driver>().bombs_left = 0;
  play(1, {.drop = true});
  EXPECT_EQ(bombs.made, 1);
  play(12, {});
  EXPECT_EQ(std::pair(bombs.made, bombs.gone), std::pair(1, 1));
}

TEST_F(RunningAhead, ADeathThatDidNotHappenIsTakenBack) {
  play(1, {.drop = true});
  play(bomb_ticks - 2, {});
  const Entity real = world.query(has<Bomb>()).first().value();
  real.get<Bomb>().fuse = 30;
  const Entity flag = world.create().set_relation("On", real);
  play(3, {});
  EXPECT_EQ(bombs.gone, 1);
  play(10, {});
  EXPECT_EQ(view.registry().query(all_of(has<Bomb>(), has_tag("lit"))).count(), 1);
  EXPECT_EQ(view.registry().get(flag).target("On"), view.find(real).value());
}

TEST_F(RunningAhead, ABirthLosesWhatTheRoomsEntityLacks) {
  game.room().systems().add("douse", [](Entity entity, const Bomb&) { entity.remove_tag("lit"); });
  play(1, {.drop = true});
  EXPECT_EQ(view.registry().query(has_tag("lit")).count(), 1);
  play(15, {});
  EXPECT_EQ(view.registry().query(has_tag("lit")).count(), 0);
  EXPECT_EQ(std::pair(bombs.made, bombs.gone), std::pair(1, 0));
}

TEST_F(RunningAhead, TheRoomCanGrowIntoTheIndexOfAPredictedEntity) {
  play(1, {.drop = true});
  std::vector<EntityId> crowd;
  while (crowd.size() < 4200)
    crowd.push_back(world.create(Glow{static_cast<double>(crowd.size())}));
  play(12, {});
  EXPECT_EQ(std::pair(bombs.made, bombs.gone), std::pair(1, 0));
  for (std::size_t i = 0; i < crowd.size(); ++i) {
    ASSERT_EQ(view.find(crowd[i]).value().get<Glow>().level, static_cast<double>(i));
  }
}

TEST_F(RunningAhead, AVehicleIsAheadWhileThePlayerOwnsItAndNeverJumps) {
  const Entity truck = world.create(Spot{}, Driver{});
  const Entity other = world.create(Spot{}, Bomb{1000});
  play(20, {});
  const auto x = [&] { return view.registry().get(truck).get<Spot>().x; };
  const auto lead = [&] { return view.registry().get(other).get<Spot>().y - other.get<Spot>().y; };
  const auto drive = [&] {
    for (int frame = 0; frame < 90; ++frame) {
      const double last = x();
      play(1, {1});
      ASSERT_LT(std::abs(x() - last), 3) << frame;
    }
  };
  EXPECT_LT(lead(), -3);
  truck.set(owned_by(ann.player().value()));
  other.add_tag("close");
  drive();
  EXPECT_GT(x(), truck.get<Spot>().x + 2);
  EXPECT_GT(lead(), 2);
  truck.remove<Owner>();
  other.remove_tag("close");
  drive();
  EXPECT_EQ(x(), truck.get<Spot>().x);
  EXPECT_LT(lead(), -3);
}

TEST(PredictedSystems, ReadVariablesPrefabsAndTheWorldAndTheirErrorsReachTheCaller) {
  const auto blowing = [](Systems& systems) {
    systems.add("blow", [](Spot& spot, const Glow& sail, Variable<const Glow> wind,
                           const Step& step) {
      if (wind->level < 0) throw Error("the wind is negative");
      spot.x = std::min(spot.x + sail.level * wind->level, step.world["wall"].get<Glow>().level);
    });
  };
  Harness game(schema(), [&](Room& room) {
    room.registry().global().set(Glow{1});
    room.registry()["wall"].set(Glow{500});
    blowing(room.systems());
    room.on_join([&room](Player player) {
      player.entity().set(Spot{}).set_relation(is_a, room.registry()["boat"].set(Glow{2}));
    });
  });
  TestClient& ann = game.join("ann", {.latency = 50ms});
  const View view(ann, blowing);
  game.tick(100);
  game.room().registry().global().set(Glow{2});
  game.tick(40);
  const std::uint64_t corrections = ann.figures().corrections;
  EXPECT_GT(view.entity().value().get<Spot>().x, game.room().players()[0].entity().get<Spot>().x);
  game.tick(200);
  EXPECT_EQ(view.entity().value().get<Spot>().x, 500);
  EXPECT_EQ(ann.figures().corrections, corrections);

  game.room().systems().disable("blow");
  game.room().registry().global().set(Glow{-1});
  EXPECT_THAT([&] { game.tick(30); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("negative")));
}

TEST(PredictedSystems, WhatTheyMakeWithoutAPredictedComponentDoesNotPileUp) {
  Harness game(simulation());
  std::size_t most = 0;
  const View view(game.join("ann"), [&](Systems& systems) {
    systems.add("puff", [&](Registry& registry) {
      registry.create(Glow{});
      most = std::max(most, registry.size());
    });
  });
  game.tick(50);
  EXPECT_EQ(most, 2);
}

TEST(APredictingView, SaysWhatItNeeds) {
  Schema plain{"plain"};
  plain.component<Spot>("Spot").predicted();
  Harness game(plain, [](Room&) {});
  EXPECT_THAT([&] { View(game.join("ann"), driving); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("each_tick()")));
}

class RacesWithTrouble : public testing::TestWithParam<std::uint64_t> {};

// The oracle is the room: once all is calm, the picture must be its state, with no bomb left over.
TEST_P(RacesWithTrouble, EndInTheRoomsStateAndVerify) {
  Random random(GetParam());
  const test::ScratchFolder folder;
  const Simulation rules = simulation({.drones = true, .far_cells = GetParam() % 3 == 0});
  Harness game(rules, {.seed = GetParam(), .record = folder / "race", .save = folder / "save"});
  TestClient& ann = game.join("ann", {.latency = std::chrono::milliseconds(random.integer(0, 100)),
                                      .jitter = std::chrono::milliseconds(random.integer(0, 60))});
  View view(ann, driving);
  const Bombs bombs(view);
  const auto kart = [&] { return game.room().players().at(0).entity(); };
  kart().get<Driver>().bombs_left = 10'000;
  game.room().players().at(0).set_budget(GetParam() % 2 * 2000);
  const auto race = [&](int frames, bool trouble) {
    for (Pad pad; frames > 0; --frames, game.tick()) {
      pad = {random.chance(0.1) ? random.real(-1, 1) : pad.dx, 0, random.chance(0.05),
             frames % 25 == 7};
      ann.send(pad);
      if (trouble && random.chance(0.005)) ann.drop();
      ann.network().stalled = trouble && frames % 200 < 15;
    }
  };
  const auto settle_and_compare = [&] {
    ann.network().stalled = false;
    ann.send(Pad{});
    ASSERT_TRUE(game.tick_until([&] { return ann.state() == ClientState::connected; }));
    game.tick(240);
    EXPECT_NEAR(view.entity().value().get<Spot>().x, kart().get<Spot>().x, grain);
    EXPECT_EQ(view.entity().value().get<Driver>().jumps, kart().get<Driver>().jumps);
    EXPECT_EQ(bombs.made, bombs.gone);
  };

  game.tick(120);
  race(400, false);
  settle_and_compare();
  EXPECT_EQ(bombs.made, 10'000 - kart().get<Driver>().bombs_left) << "each was shown once";
  EXPECT_EQ(bombs.made, 16);
  race(400, true);
  const Network clean = ann.network();
  if (GetParam() > 2) ann.network() = test::with_packet_faults(clean, random);
  game.restart();
  race(300, true);
  ann.network() = clean;
  settle_and_compare();
  game.stop();
  const Verification result = verify(rules, folder / "race-2");
  EXPECT_TRUE(result) << result;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RacesWithTrouble, testing::Range<std::uint64_t>(1, 7));

}  // namespace
}  // namespace kart
