#include "ecs_fixture.hpp"

namespace tickwire::test {
namespace {

using Marks = RegistryTest;

TEST_F(Marks, AreOffUntilAskedForAndReadingLeavesNone) {
  const Entity e = registry.create(Body{}, Speed{}).add_tag("t");
  Access::track(registry);
  systems.add("read", [](Entity, const Body&, const Speed*) {}).run(registry);
  EXPECT_EQ(e.get<const Body>().x, 0);
  const detail::Changes changes = Access::take_changes(registry);
  EXPECT_TRUE(changes.pools.empty() && changes.tags.empty());
}

TEST_F(Marks, ASystemThatWritesOneInTwentyMarksOnlyThose) {
  const auto all = create_bodies(2000);
  std::vector<std::uint32_t> moving;
  for (int i = 0; i < 2000; i += 20) moving.push_back(all[i].set(Speed{1}).id().index());
  Access::track(registry);
  systems.add("move", [](Body& body, const Speed& speed) { body.x += speed.x; });
  for (int tick = 0; tick < 3; ++tick) {
    systems.run(registry);
    const detail::Changes changes = Access::take_changes(registry);
    ASSERT_EQ(changes.pools.size(), 1U);
    EXPECT_FALSE(changes.pools[0].all_written);
    EXPECT_THAT(std::vector(changes.pools[0].written.begin(), changes.pools[0].written.end()),
                testing::UnorderedElementsAreArray(moving));
  }
}

TEST_F(Marks, ASystemThatWritesEverythingSetsOneFlag) {
  create_bodies(100);
  Access::track(registry);
  registry.each([](Body& body) { ++body.x; });
  const detail::Changes changes = Access::take_changes(registry);
  ASSERT_EQ(changes.pools.size(), 1U);
  EXPECT_TRUE(changes.pools[0].all_written && changes.pools[0].written.empty());
  Access::untrack(registry, *changes.pools[0].pool);
  registry.each([](Body& body) { ++body.x; });
  EXPECT_TRUE(Access::take_changes(registry).pools.empty());
}

TEST_F(Marks, NameEdgesThatWentWithAnEntityAndKeepTheirKeys) {
  const auto all = create_bodies(2);
  all[0].add_tag("t").set_relation("r", all[1]);
  all[1].set_link(all[0], 1, "n");
  Access::track(registry);
  all[0].destroy();
  const detail::Changes changes = Access::take_changes(registry);
  all[1].add_tag("other").remove_tag("other");
  ASSERT_EQ(changes.tags.size() * changes.relations.size() * changes.links.size(), 1U);
  EXPECT_EQ(changes.tags[0].tag, Key("t"));
  EXPECT_EQ(changes.relations[0].target, all[1].id());
  EXPECT_EQ(changes.links[0].name, Key("n"));
  EXPECT_EQ(changes.pools[0].removed[0], all[0].id());
  const detail::Pass pass(registry);
  EXPECT_THAT(error_of([&] { Access::take_changes(registry); }), HasSubstr("inside a system"));
}

}  // namespace
}  // namespace tickwire::test
