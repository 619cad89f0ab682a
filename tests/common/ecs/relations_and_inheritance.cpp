#include "ecs_fixture.hpp"

namespace tickwire::test {
namespace {

using Relations = RegistryTest;
using Inheritance = RegistryTest;
using Queries = RegistryTest;

TEST_F(Relations, AreFoundFromBothEndsAndGoWithEither) {
  const auto all = create_bodies(3);
  all[0].add_relation("likes", all[2]).add_relation("likes", all[1]).set_link(all[1], 7, "debt");
  EXPECT_THAT(all[0].targets("likes"), ElementsAre(all[1], all[2]));
  EXPECT_THAT(all[1].origins("likes"), ElementsAre(all[0]));
  EXPECT_THAT(all[1].link_origins<int>("debt"), ElementsAre(all[0]));
  EXPECT_EQ(++all[0].get_link<int>(all[1], "debt"), 8);
  EXPECT_THAT(error_of([&] { all[0].target("likes"); }), HasSubstr("several targets"));
  all[1].destroy();
  const Entity reused = registry.create();
  EXPECT_EQ(all[0].target("likes"), all[2]);
  EXPECT_FALSE(all[0].has_relation("likes", reused));
  EXPECT_THAT(all[0].link_targets<int>("debt"), IsEmpty());
  EXPECT_THAT(error_of([&] { all[0].get_link<int>(reused); }), HasSubstr("has no link int to"));
}

TEST_F(Relations, AChildWithTwoRelationsDiesWithItsParentThroughCycles) {
  registry.cascade("ChildOf");
  const auto all = create_bodies(5);
  all[1].set_relation("likes", all[0]).set_relation("ChildOf", all[0]);
  all[2].add_relation("ChildOf", all[1]).add_relation("ChildOf", all[4]);
  all[0].set_relation("ChildOf", all[2]);
  all[3].set_relation("likes", all[0]);
  registry.global().set_relation("ChildOf", all[0]);
  all[0].destroy();
  EXPECT_THAT(found({}), ElementsAre(all[3], all[4]));
  EXPECT_THAT(all[3].relations(), IsEmpty());
  EXPECT_THAT(registry.global().relations(), IsEmpty());
}

TEST_F(Inheritance, AChainOf100000IsQueriedVisitedAndDestroyed) {
  registry.cascade(is_a);
  const Entity root = registry.create(Speed{1});
  Entity leaf = root;
  for (int i = 0; i < 100'000; ++i) leaf = leaf.instantiate();
  int total = 0;
  registry.each([&](const Speed& speed) { total += speed.x; });
  EXPECT_EQ(total, 100'001);
  EXPECT_EQ(registry.query(has<Speed>().traverse({is_a}, 50)).count(), 51U);
  EXPECT_TRUE(registry.query(has<Speed>()).contains(leaf));
  EXPECT_THAT(error_of([&] { root.set_relation(is_a, leaf); }), HasSubstr("cycle"));
  root.destroy();
  EXPECT_EQ(registry.size(), 0U);
}

TEST_F(Inheritance, RefusesCyclesAndSecondParentsAndChangesNothing) {
  const Entity a = registry["a"];
  const Entity b = a.instantiate();
  const Entity c = b.instantiate();
  EXPECT_THAT(error_of([&] { a.set_relation(is_a, a); }), HasSubstr("cycle"));
  EXPECT_THAT(error_of([&] { a.add_relation(is_a, c); }), HasSubstr("cycle"));
  EXPECT_THAT(error_of([&] { b.set_relation(is_a, c); }), HasSubstr("cycle"));
  EXPECT_THAT(error_of([&] { c.add_relation(is_a, a); }), HasSubstr("already inherits"));
  EXPECT_THAT(c.targets(is_a), ElementsAre(a, b));
}

TEST_F(Inheritance, IsLiveAndAWriteNeverReachesThePrefab) {
  struct Prefab {};
  const Entity prefab = registry.create(Prefab{}, Speed{1}, Body{});
  const Entity plain = prefab.instantiate(Body{});
  const Entity fast = prefab.instantiate(Body{}, Speed{10});
  const Entity bodiless = prefab.instantiate();
  prefab.get<Speed>().x = 2;
  registry.each([](Body& body, const Speed& speed, Without<Own<Prefab>>) { body.x += speed.x; });
  EXPECT_EQ(plain.get<Body>().x, 2);
  EXPECT_EQ(fast.get<Body>().x, 10);
  EXPECT_EQ(bodiless.get<const Body>().x, 0);
  EXPECT_TRUE(bodiless.has<Body>() && !bodiless.owns<Body>());
  EXPECT_THAT(error_of([&] { bodiless.get<Body>(); }), HasSubstr("only inherits"));
}

TEST_F(Queries, TraverseAnyRelationsToADepthThroughCycles) {
  const auto all = create_bodies(80);
  for (int i = 0; i < 80; ++i) all[i].set_relation(i % 2 == 0 ? "in" : "on", all[(i + 79) % 80]);
  all[0].add_tag("lit");
  EXPECT_THAT(found(has_tag("lit")), ElementsAre(all[0]));
  EXPECT_THAT(found(has_tag("lit").traverse({"on"})), ElementsAre(all[0], all[1]));
  EXPECT_THAT(found(has_tag("lit").traverse({"in", "on"}, 2)), ElementsAre(all[0], all[1], all[2]));
  EXPECT_EQ(found(has_tag("lit").traverse({"in", "on"})).size(), 80U);
  EXPECT_EQ(found(none_of(has_tag("lit")).traverse({"in", "on"}, 59)).size(), 20U);
}

TEST_F(Queries, AreLiveValuesThatCompose) {
  const Query wounded = all_of<Health>().none_of<Dead>();
  const auto medics = registry.query(related_to("heals", wounded));
  EXPECT_TRUE(medics.empty());
  const auto all = create_bodies(3);
  all[2].set_relation("heals", all[0].set(Health{}));
  all[1].set_relation("heals", all[0]);
  EXPECT_EQ(medics.count(), 2U);
  EXPECT_EQ(medics.first(), all[1]);
  EXPECT_FALSE(medics.contains(all[0]));
  EXPECT_THAT(found(any_of(wounded, related_from("heals"))), ElementsAre(all[0]));
  all[0].set(Dead{});
  EXPECT_FALSE(medics.first());
}

TEST_F(Queries, MatchTheGlobalEntityOnlyWhenTheyRequireSomething) {
  const Entity e = registry.create();
  registry.global().set(Body{});
  EXPECT_THAT(found(none_of<Dead>()), ElementsAre(e));
  EXPECT_THAT(found(all_of<Body>()), ElementsAre(registry.global()));
}

TEST_F(Queries, NestedTooDeeplyAreRefusedButLongListsAreNot) {
  Query wide;
  for (int i = 0; i < 300; ++i) wide = wide.none_of(has_tag(i));
  registry.create().add_tag(299);
  EXPECT_THAT(found(wide), IsEmpty());
  const auto nest = [] {
    Query deep = has<Body>();
    for (int i = 0; i < 1000; ++i) deep = related_to("r", deep);
  };
  EXPECT_THAT(error_of(nest), HasSubstr("100 levels"));
}

}  // namespace
}  // namespace tickwire::test
