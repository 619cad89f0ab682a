#include <bit>
#include <cmath>
#include <fstream>
#include <limits>

#include "games/sample_game.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class MirrorTest : public testing::Test {
 protected:
  Harness harness{sample_schema(), no_rules};
  Registry& world = harness.room().registry();
  TestClient& client = harness.spectate();
  const Registry& mirror = client.registry();
  HookLog hooks{client};
};

TEST(Mirror, LateJoinerEqualsEarlyJoinerEvenAfterASpellWithNoClients) {
  Harness harness(sample_schema(), [](Room& room) {
    room.systems().add("fly", [](Body& body) { body.x += 1.25F; });
    room.systems().add("spawn", [](Registry& registry) { registry.create(Body{}); });
  });
  harness.spectate().leave();
  harness.tick(10);
  TestClient& early = harness.spectate();
  harness.tick(10);
  TestClient& late = harness.spectate();
  harness.tick(10);
  for (const TestClient* client : {&early, &late}) {
    EXPECT_THAT(*client, InSync());
    EXPECT_EQ(client->registry().size(), 30U);
    EXPECT_EQ(client->registry().get(EntityId(1)).get<Body>().x, 29 * 1.25F);
  }
}

TEST_F(MirrorTest, AnEntityBornAndDestroyedInOneTickIsNeverSent) {
  world["mayfly"].set(Health{1}).destroy();
  harness.tick();
  EXPECT_THAT(hooks.take(), IsEmpty());
  EXPECT_THAT(client.received(), testing::Not(testing::HasSubstr("mayfly")));
}

TEST_F(MirrorTest, AUidAndAnIndexCanBeReusedWithinOneTick) {
  const EntityId first = world["boss"].set(Health{1});
  harness.tick();
  world.get(first).destroy();
  const EntityId second = world["boss"].set(Body{1, 2});
  ASSERT_EQ(second.index(), first.index());
  harness.tick();
  EXPECT_THAT(hooks.take(), ElementsAre("create boss", "destroy boss", "create boss"));
  EXPECT_EQ(mirror["boss"].id(), second);
  EXPECT_FALSE(mirror["boss"].has<Health>());
}

TEST_F(MirrorTest, AWriteThatChangesNothingSendsNothing) {
  world["a"].set(Health{1}, Body{1, 1}, Bag{"x", {1}, 2});
  harness.tick(3);
  std::size_t before = client.received().size();
  harness.tick();
  const std::size_t idle = client.received().size() - before;
  before += idle;
  world["a"].remove<Health>().set(Health{1}, Body{1.1F, 1}).add_tag("t").remove_tag("t").get<Bag>();
  harness.tick();
  EXPECT_EQ(client.received().size() - before, idle);
  EXPECT_EQ(idle, 3U);
}

TEST_F(MirrorTest, RemovalHooksSeeTheOldTickAndOthersTheWholeNewOne) {
  world["victim"].set(Health{1});
  world["witness"].set(Health{5});
  harness.tick();
  std::vector<int> seen;
  const auto look = [&] { seen.push_back(mirror["witness"].get<Health>().amount); };
  client.on_remove([&](ConstEntity) { look(); });
  client.on_create([&](ConstEntity entity) {
    look();
    if (entity.has<Aim>()) seen.push_back(mirror.get(entity.get<Aim>().at).get<Health>().amount);
  });
  client.on_event(
      [&](const Bang& bang) { seen.push_back(bang.loudness + static_cast<int>(mirror.size())); });

  harness.room().systems().add("act", [](Room& room, Registry& registry) {
    room.send(Bang{100});
    registry["victim"].destroy();
    registry["witness"].get<Health>().amount = 6;
    const Entity archer = registry["archer"];
    archer.set(Aim{registry["target"].set(Health{42})});
  });
  harness.tick();
  EXPECT_THAT(seen, testing::UnorderedElementsAre(5, 6, 6, 42, 103));
  EXPECT_EQ(seen.front(), 5);
  EXPECT_EQ(seen.back(), 103);
}

TEST_F(MirrorTest, AHookThatThrowsLeavesTheTickWhole) {
  world["old"];
  harness.tick();
  client.on_remove([](ConstEntity) { throw std::runtime_error("from a hook"); });
  world["old"].destroy();
  world["new"];
  EXPECT_THROW(harness.tick(), std::runtime_error);
  EXPECT_THAT(hooks.take(), ElementsAre("create old", "destroy old", "create new"));
  harness.tick();
  EXPECT_THAT(client, InSync());
}

TEST_F(MirrorTest, VariablesComeAndGoWithoutTheGlobalEntityDoingSo) {
  world["fan"].add_relation("Likes", world.global());
  harness.tick();
  EXPECT_TRUE(mirror["fan"].has_relation("Likes", EntityId::global()));
  world.global().set(Health{3}).add_tag("night").set_link(world["fan"], 4);
  harness.tick();
  EXPECT_EQ(mirror.global().get<Health>().amount, 3);
  world.global().remove<Health>().remove_tag("night").remove_link<int>(world["fan"]);
  harness.tick();
  EXPECT_FALSE(mirror.global().has<Health>());
  EXPECT_FALSE(mirror.global().has_tag("night"));
  EXPECT_THAT(mirror.global().link_targets<int>(), IsEmpty());
  EXPECT_THAT(hooks.take(), ElementsAre("create fan", "relate fan"));
}

TEST_F(MirrorTest, ExtremeNumbersArriveExactlyInBothEncodings) {
  using Real = std::numeric_limits<double>;
  using Whole = std::numeric_limits<std::int64_t>;
  TestClient& plain = harness.connect({.encoding = Encoding::plain});
  for (const double real :
       {-0.0, Real::quiet_NaN(), -Real::infinity(), Real::max(), Real::denorm_min()}) {
    for (const std::int64_t whole : {Whole::max(), Whole::min(), std::int64_t{-1}}) {
      const auto coarse = static_cast<float>(real == Real::max() ? 3e38
                                             : std::isnan(real)  ? real
                                                                 : 0);
      world["e"].set(Wide{real, whole}, Body{coarse, -coarse});
      harness.tick();
      for (const TestClient* each : {&client, &plain}) {
        const ConstEntity e = each->registry()["e"];
        EXPECT_EQ(std::bit_cast<std::uint64_t>(e.get<Wide>().real),
                  std::bit_cast<std::uint64_t>(real));
        EXPECT_EQ(e.get<Wide>().whole, whole);
        EXPECT_THAT(e.get<Body>().y, testing::NanSensitiveFloatEq(-coarse));
      }
    }
  }
}

TEST_F(MirrorTest, APreciseFieldStaysWithinHalfAStepWithoutDrift) {
  world["snail"].set(Body{});
  harness.room().systems().add("crawl", [](Body& body) { body.x += 0.0137F; });
  for (int tick = 0; tick < 500; ++tick) {
    harness.tick();
    ASSERT_NEAR(mirror["snail"].get<Body>().x, world["snail"].get<Body>().x, 0.125);
  }
}

TEST(Mirror, TicksPassSixteenAndThirtyTwoBits) {
  for (const std::uint64_t limit : {std::uint64_t{1} << 16U, std::uint64_t{1} << 32U}) {
    const ScratchFolder folder;
    const std::string scene = folder / "scene.json";
    std::ofstream(scene) << R"({"tick": )" << limit - 3
                         << R"(, "entities": [{"uid": "e", "components": {"Health": {}}}]})";
    Harness harness(sample_schema(),
                    [](Room& room) { room.systems().add("heal", [](Health& h) { ++h.amount; }); },
                    {.scene = scene});
    TestClient& client = harness.spectate();
    harness.tick(6);
    EXPECT_EQ(client.tick(), limit + 3);
    EXPECT_EQ(client.registry()["e"].get<Health>().amount, 6);
  }
}

TEST_F(MirrorTest, ATickOfManyFramesArrivesWhole) {
  for (int i = 0; i < 30'000; ++i) world.create(Health{i}, Wide{i * 0.1});
  harness.room().systems().add("shake",
                               [](Wide& wide, Room& room) { wide.real = room.random().real(); });
  harness.tick();
  TestClient& late = harness.spectate({.bytes_per_second = 20'000'000});
  TestClient& plain = harness.connect({.encoding = Encoding::plain});
  harness.tick(2);
  harness.settle();
  for (const TestClient* each : {&client, &late, &plain}) {
    EXPECT_EQ(each->tick(), harness.room().tick());
    EXPECT_EQ(each->registry().size(), 30'000U);
    EXPECT_EQ(each->registry().get(EntityId(29'999)).get<Wide>().real,
              world.get(EntityId(29'999)).get<Wide>().real);
  }
}

}  // namespace
}  // namespace tickwire::test
