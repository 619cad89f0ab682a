#include "ecs_fixture.hpp"

namespace tickwire::test {
namespace {

using Iteration = RegistryTest;

TEST_F(Iteration, NeverVisitsADestroyedEntityEvenInNestedLoops) {
  const std::vector<Entity> all = create_bodies(100);
  int outer = 0;
  int inner = 0;
  registry.each([&](Entity e, const Body& body) {
    ++outer;
    ASSERT_TRUE(e.alive());
    ASSERT_EQ(body.x % 2, 0);
    registry.each([&](Entity other, const Body&) {
      ++inner;
      ASSERT_TRUE(other.alive());
      all[body.x + 1].destroy();
    });
  });
  EXPECT_EQ(outer, 50);
  EXPECT_EQ(inner, (99 + 50) * 50 / 2);
}

TEST_F(Iteration, SeesADestructionThroughACapturedRegistry) {
  const std::vector<Entity> all = create_bodies(1000);
  for (const Entity e : all) e.set(Speed{});
  int visits = 0;
  systems.add("cull", [&](Body& body, const Speed&) {
    ++visits;
    if (body.x < 999) all[body.x + 1].destroy();
  });
  systems.run(registry);
  EXPECT_EQ(visits, 500);
}

TEST_F(Iteration, AReferenceLastsHoweverMuchItsCallbackCreates) {
  const Entity first = registry.create(std::string(40, 'a'));
  registry.each([&](std::string& text) {
    std::string& added = registry.create(std::string("side")).get<std::string>();
    for (int i = 0; i < 5000; ++i) registry.create(std::string(40, 'b'));
    EXPECT_EQ(&text, &first.get<std::string>());
    text = added += "!";
  });
  EXPECT_EQ(first.get<std::string>(), "side!");
  EXPECT_EQ(registry.query(has<std::string>()).count(), 5002U);
}

TEST_F(Iteration, AReferenceOutlivesItsEntityUntilTheCallbackReturns) {
  const std::string text(40, 'a');
  registry.on_change<std::string>([](Entity, const std::string*, const std::string*) {});
  registry.create_with_uid(text, text).set_link(registry.global(), text);
  registry.create_with_uid(1, text).set_link(registry.global(), text);
  registry.each([&](Entity e, const std::string& own) {
    const std::string& link = e.get_link<std::string>(registry.global());
    const Key& uid = e.uid();
    e.remove<std::string>().destroy();
    EXPECT_EQ(own, text);
    EXPECT_EQ(link, text);
    EXPECT_FALSE(uid.empty());
  });
  EXPECT_EQ(registry.size(), 0U);
}

TEST_F(Iteration, AdditionsAreVisitedByLaterSystemsOnly) {
  const std::vector<Entity> all = create_bodies(2);
  all[0].set(Speed{});
  for (int i = 0; i < 3; ++i) registry.create(Speed{});
  int first = 0;
  int second = 0;
  systems.add("first", [&](const Body&, const Speed&) {
    ++first;
    EXPECT_EQ(all[1].set(Speed{5}).get<Speed>().x, 5);
    registry.create(Body{}, Speed{});
  });
  systems.add("second", [&](const Body&, const Speed&) { ++second; }).run(registry);
  EXPECT_EQ(first, 1);
  EXPECT_EQ(second, 3);
}

TEST_F(Iteration, AReusedIndexIsNotVisited) {
  const std::vector<Entity> all = create_bodies(2);
  int visits = 0;
  registry.each([&](Entity) {
    ++visits;
    all[1].destroy();
    EXPECT_EQ(registry.create(Body{}).id().index(), all[1].id().index());
  });
  EXPECT_EQ(visits, 1);
}

TEST_F(Iteration, SkipsWhatStoppedMatching) {
  const std::vector<Entity> all = create_bodies(40);
  int visits = 0;
  registry.query(none_of(has_tag("gone"))).each([&](const Body&, Without<Dead>) {
    ++visits;
    for (int i = 0; i < 40; ++i) i % 2 == 0 ? all[i].add_tag("gone") : all[i].set(Dead{});
  });
  EXPECT_EQ(visits, 1);
}

TEST_F(Iteration, AnExceptionLeavesTheRegistryWhole) {
  create_bodies(10);
  const auto fail = [&](Entity e, const Body&) {
    e.destroy();
    for (int i = 0; i < 100; ++i) registry.create(Body{});
    throw Error("stop");
  };
  EXPECT_EQ(error_of([&] { registry.each(fail); }), "stop");
  EXPECT_EQ(Access::capture(registry).pools.at(0).entities.size(), 109U);
}

TEST_F(Iteration, OverlappingSystemsEachSeeExactlyTheirMatches) {
  std::vector<Entity> all = create_bodies(1200);
  int sums[4] = {};
  systems.add("a", [&](const Body& b, const Speed& s) { sums[0] += b.x == s.x ? b.x : -1; })
      .add("b", [&](const Health& h, const Body& b) { sums[1] += b.x == h.amount ? b.x : -1; })
      .add("c", [&](const Speed& s, const Health& h) { sums[2] += s.x == h.amount ? s.x : -1; })
      .add("d", [&](const Body& b, With<Body, Speed>, Without<Health>) { sums[3] += b.x; });
  for (int round = 0; round < 6; ++round) {
    int expected[4] = {};
    for (int n = 0; n < 1200; ++n) {
      const int i = n * 517 % 1200;
      const bool fast = (i + round) % 3 != 0;
      const bool alive = i % (round + 2) != 0;
      fast ? all[i].set(Speed{i}) : all[i].remove<Speed>();
      alive ? all[i].set(Health{i}) : all[i].remove<Health>();
      expected[0] += fast ? i : 0;
      expected[1] += alive ? i : 0;
      expected[fast && alive ? 2 : 3] += fast ? i : 0;
    }
    std::fill_n(sums, 4, 0);
    systems.enable("a", round != 3).run(registry);
    if (round == 3) expected[0] = 0;
    EXPECT_THAT(sums, testing::ElementsAreArray(expected)) << "round " << round;
    Access::check_invariants(registry);
  }
}

}  // namespace
}  // namespace tickwire::test
