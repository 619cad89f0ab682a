#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/replay.hpp>
#include <tickwire/view.hpp>

#include "games/convoy.hpp"
#include "games/kart.hpp"
#include "support/scratch_folder.hpp"

namespace kart {
namespace {

using namespace std::chrono_literals;
using namespace tickwire;
using testing::ElementsAre;

// Keeps every tick of a mirror whole, and works out a picture from those.
class Album {
 public:
  explicit Album(Mirror& mirror) {
    mirror.on_tick([this, &mirror] {
      if (!pages_.empty() && pages_.rbegin()->first + mirror.stride() != mirror.tick())
        pages_.clear();
      Page& page = pages_[mirror.tick()];
      mirror.registry().each([&](ConstEntity entity, const Spot& spot) {
        page[entity] = {spot, entity.has_tag("odd")};
      });
    });
  }

  void check(const View& view) {
    auto next = std::ranges::find_if(
        pages_, [&](const auto& page) { return static_cast<double>(page.first) > view.time(); });
    if (next == pages_.begin() || next == pages_.end()) return;
    const auto& [tick, page] = *std::prev(next);
    const double part =
        (view.time() - static_cast<double>(tick)) / static_cast<double>(next->first - tick);
    ASSERT_EQ(view.registry().size(), page.size()) << view.time();
    for (const auto& [id, shown] : page) {
      const Spot& from = shown.first;
      const Spot& to = next->second.contains(id) ? next->second.at(id).first : from;
      const ConstEntity entity = view.registry().get(id);
      ASSERT_NEAR(entity.get<Spot>().x, std::lerp(from.x, to.x, part), 1e-9) << view.time();
      ASSERT_EQ(entity.has_tag("odd"), shown.second);
    }
    ++checked;
    pages_.erase(pages_.begin(), std::prev(next));
  }

  void forget() { pages_.clear(); }

  int checked = 0;

 private:
  using Page = std::map<EntityId, std::pair<Spot, bool>>;
  std::map<std::uint64_t, Page> pages_;
};

// Follows a view by its hooks alone.
class Stage {
 public:
  explicit Stage(View& view) : view_(view) {
    view.registry().each([this](ConstEntity entity, const Spot& spot) { xs_[entity] = spot.x; });
    view.on_change<Spot>([this](ConstEntity entity, const Spot* before, const Spot* after) {
      EXPECT_EQ(before != nullptr, xs_.contains(entity));
      if (after == nullptr) return static_cast<void>(xs_.erase(entity));
      xs_[entity] = after->x;
    });
  }

  void check() const {
    std::map<EntityId, double> xs;
    view_.registry().each([&](ConstEntity entity, const Spot& spot) { xs[entity] = spot.x; });
    ASSERT_EQ(xs, xs_);
  }

 private:
  const View& view_;
  std::map<EntityId, double> xs_;
};

class ViewsOfDrones : public testing::TestWithParam<std::uint64_t> {};

TEST_P(ViewsOfDrones, EqualTheTicksAroundTheirTimeLiveAndInAReplay) {
  Random random(GetParam());
  const test::ScratchFolder folder;
  Harness game(simulation({.drones = true}),
               {.seed = GetParam(), .save = folder / "save", .save_interval = 2s});
  TestClient& ann =
      game.connect({.name = "ann", .record = folder / "seen"}, {.latency = 30ms, .jitter = 50ms});
  game.tick(random.integer<std::size_t>(0, 30));
  Album album(ann);
  ann.on_rollback([&](const Rollback&) { album.forget(); });
  View view(ann);
  const Stage stage(view);
  for (int frame = 0; frame < 900 && !HasFailure(); ++frame, game.tick()) {
    if (frame == 100) game.room().players().at(0).set_budget(GetParam() % 2 * 1500);
    if (frame == 300) ann.drop();
    if (frame == 600) {
      game.crash();
      game.restart();
    }
    ann.network().stalled = frame % 130 > 118;
    album.check(view);
    stage.check();
  }
  EXPECT_GT(album.checked, 600);
  game.stop();

  Replay replay(schema(), folder / "seen");
  Album replayed(replay);
  View replay_view(replay);
  const Stage replay_stage(replay_view);
  for (int frame = 0; frame < 600 && !HasFailure(); ++frame) {
    if (random.chance(0.02)) replay.seek(random.integer<std::uint64_t>(0, 500));
    replay.advance(random.real(0, 2) * 1s / 60);
    replayed.check(replay_view);
    replay_stage.check();
  }
  EXPECT_GT(replayed.checked, 400);
}

INSTANTIATE_TEST_SUITE_P(Seeds, ViewsOfDrones, testing::Range<std::uint64_t>(1, 5));

class Viewing : public testing::Test {
 protected:
  Viewing() { game.tick(120); }

  Harness game{simulation()};
  Registry& world = game.room().registry();
  TestClient& watcher = game.spectate({.latency = 30ms, .jitter = 25ms});
  View view{watcher};
};

TEST_F(Viewing, ABoxThatBecomesAChildStaysWhereItIs) {
  const Entity cart = world.create(Spot{100});
  const Entity box = world.create(Spot{101});
  game.tick(20);
  for (int frame = 0; frame < 60; ++frame, game.tick()) {
    if (frame == 5) box.set(Spot{1}).set_relation("ChildOf", cart);
    if (frame == 30) box.set(Spot{101}).remove_relation("ChildOf");
    const ConstEntity drawn = view.registry().get(box);
    const auto parent = drawn.target("ChildOf");
    ASSERT_EQ(drawn.get<Spot>().x + (parent ? parent->get<Spot>().x : 0), 101) << frame;
    ASSERT_TRUE(frame != 25 || parent);
  }
}

TEST_F(Viewing, ABulletShowsItsWholeFlightAndNoMore) {
  watcher.network().jitter = 100ms;
  game.tick(300);
  const Entity bullet = world.create(Spot{-1});
  game.room().systems().add("fly", [](Entity entity, Spot& spot) {
    if (++spot.x > 20) entity.destroy();
  });
  std::vector<double> drawn;
  for (int frame = 0; frame < 60; ++frame, game.tick()) {
    if (const auto seen = view.find(bullet)) drawn.push_back(seen->get<Spot>().x);
  }
  ASSERT_THAT(drawn.size(), testing::AllOf(testing::Ge(19), testing::Le(23)));
  EXPECT_LT(drawn.front(), 1.1);
  EXPECT_EQ(drawn.back(), 20);
  for (std::size_t i = 1; i + 1 < drawn.size(); ++i) EXPECT_NEAR(drawn[i] - drawn[i - 1], 1, 0.11);
}

TEST_F(Viewing, AnAngleGoesTheShortWay) {
  const Entity dial = world.create(Spot{.turn = 3.1});
  game.tick(20);
  dial.set(Spot{.turn = -3.1});
  bool was_between = false;
  for (int frame = 0; frame < 20; ++frame, game.tick()) {
    const double turn = view.registry().get(dial).get<Spot>().turn;
    EXPECT_GT(std::abs(turn), 3.09);
    was_between = was_between || std::abs(turn) > 3.101;
  }
  EXPECT_TRUE(was_between);
}

TEST_F(Viewing, AnEventComesWhenThePictureReachesItsTick) {
  std::vector<double> late_by;
  view.on_event([&](const Rewound& event) {
    late_by.push_back(view.time() - static_cast<double>(event.tick));
    EXPECT_TRUE(view.registry().find(Key(event.tick)));
    EXPECT_FALSE(view.registry().find(Key(event.tick + 1)));
  });
  game.room().systems().add("tell", [&](Room& room) {
    world[Key(room.tick())];
    room.send(Rewound{.tick = room.tick()});
  });
  game.tick(60);
  EXPECT_GT(late_by.size(), 50);
  EXPECT_THAT(late_by, testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1.11))));
}

TEST_F(Viewing, ALateTickIsBridgedForATenthOfASecondAndAJumpIsNotCarriedOn) {
  const Entity runner = world.create(Spot{});
  game.room().systems().add(
      "run", [](Room& room, Spot& spot) { spot.x = static_cast<double>(room.tick()); });
  game.tick(60);
  runner.get<Spot>().y = 50;
  game.tick();
  watcher.network().stalled = true;
  const auto last = static_cast<double>(game.room().tick());
  for (int frame = 0; frame < 60; ++frame, game.tick()) {
    if (frame == 24) {
      EXPECT_EQ(view.time(), last + 6);
      watcher.network().stalled = false;
    }
    const Spot& drawn = view.registry().get(runner).get<Spot>();
    ASSERT_NEAR(drawn.x, view.time(), 1e-9) << frame;
    ASSERT_LE(drawn.y, 50);
  }
}

TEST_F(Viewing, ItEndsOnTheRoomsLastState) {
  const Entity runner = world.create(Spot{}, Glow{});
  game.room().systems().add("run", [](Spot& spot, Glow& glow) { glow.level = ++spot.x; });
  game.tick(30);
  game.stop();
  game.tick(30);
  EXPECT_EQ(view.registry().get(runner).get<Spot>().x, 30);
  EXPECT_EQ(view.registry().get(runner).get<Glow>().level,
            watcher.registry().get(runner).get<Glow>().level);
}

TEST_F(Viewing, AHookThatThrowsSpoilsNothing) {
  view.on_create([](ConstEntity) { throw std::runtime_error("no sprite"); });
  const Entity box = world.create(Spot{7});
  EXPECT_THAT([&] { game.tick(20); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("no sprite")));
  box.set(Spot{8});
  game.tick(20);
  EXPECT_EQ(view.registry().get(box).get<Spot>().x, 8);
}

TEST_F(Viewing, NamedComponentsLinksPrefabsAndVariablesComeAndGo) {
  const Entity prefab = world["prefab"].set(Driver{3});
  const Entity thing = prefab.instantiate().set_named("home", Spot{1}).set_link(prefab, Bomb{5});
  world.global().set(Bomb{9});
  game.tick(20);
  const ConstEntity drawn = view.registry().get(thing);
  EXPECT_THAT((std::array{drawn.get<Driver>().jumps, drawn.get_link<Bomb>(prefab).fuse,
                          view.registry().global().get<Bomb>().fuse}),
              ElementsAre(3, 5, 9));
  thing.set_named("home", Spot{2}).remove_link<Bomb>(prefab).remove_relation(is_a);
  world.global().remove<Bomb>();
  game.tick(20);
  EXPECT_EQ(drawn.get<Spot>("home").x, 2);
  EXPECT_FALSE(drawn.has<Driver>() || drawn.try_get_link<Bomb>(prefab) ||
               view.registry().global().has<Bomb>());
}

struct Small {
  std::int8_t fuse;
};
BOOST_DESCRIBE_STRUCT(Small, (), (fuse))

TEST(ViewOfAnotherVersion, AnEventThatDoesNotFitLosesNothingElse) {
  Schema newer = schema();
  newer.event<Bomb>("Blast");
  Schema older = schema();
  older.event<Small>("Blast");
  Harness game(newer, [](Room&) {});
  View view(game.connect(older));
  const auto blast = [&] {
    game.room().registry().create(Spot{});
    game.room().send(Bomb{1000});
    game.tick(10);
  };
  blast();
  view.on_event([](const Small&) { ADD_FAILURE(); });
  EXPECT_THROW(blast(), Error);
  EXPECT_EQ(view.registry().size(), 2);
}

TEST(ViewOfSamples, FarCellsAndRatesMoveEvenly) {
  Harness game(convoy::simulation(true));
  TestClient& ann = game.join("ann", {.latency = 30ms});
  const View view(ann);
  game.tick(120);
  for (int frame = 0; frame < 300; ++frame, game.tick()) {
    const ConstEntity cart = view.registry()[Key(3)];
    ASSERT_NEAR(cart.get<convoy::Cart>().x, view.time(), 1e-6);
    ASSERT_NEAR(cart.get<convoy::Fuel>().used, view.time() - (convoy::fuel_period - 1), 1e-6);
  }
}

}  // namespace
}  // namespace kart
