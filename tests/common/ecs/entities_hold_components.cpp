#include <memory>

#include "ecs_fixture.hpp"
#include "plugin/plugin.hpp"

namespace tickwire::test {
namespace {

using Entities = RegistryTest;

TEST_F(Entities, HoldAnyMovableType) {
  struct alignas(128) Wide {
    int value;
  };
  struct Owner {
    std::vector<std::unique_ptr<int>> items;
  };
  std::vector<Entity> all;
  all.reserve(40);
  for (int i = 0; i < 40; ++i) {
    all.push_back(
        registry.create(i, std::string(50, 'x'), std::make_unique<int>(i), Wide{i}, Owner{}));
  }
  all[0].destroy();
  const Entity last = all.back();
  EXPECT_EQ(last.get<int>(), 39);
  EXPECT_EQ(last.get<std::string>(), std::string(50, 'x'));
  EXPECT_EQ(*last.get<std::unique_ptr<int>>(), 39);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&last.get<Wide>()) % 128, 0U);
}

TEST_F(Entities, DestroyEveryValueExactlyOnce) {
  const auto token = std::make_shared<int>();
  {
    Registry other;
    const Entity a = other.create(token).set(token).set_named("n", token);
    const Entity b = other.create(token).set_link(a, token).set_link(a, token);
    EXPECT_EQ(token.use_count(), 5);
    other.each([&](Entity e, const std::shared_ptr<int>&) {
      for (int i = 0; i < 300; ++i) other.create(token);
      if (e == a) a.destroy();
    });
    b.remove<std::shared_ptr<int>>();
    EXPECT_EQ(token.use_count(), 601);
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Entities, NamedComponentsAreUnrelatedAndListedInOrder) {
  const Entity e = registry.create(1).set_named("hp", 2).set_named({"slot", 1}, 3).set_named("", 4);
  e.get<int>("hp") += 10;
  EXPECT_EQ(e.get<int>(), 1);
  EXPECT_EQ(e.get<const int>("hp"), 12);
  EXPECT_FALSE(e.has<std::string>("hp"));
  std::vector<Key> names;
  for (const ComponentInfo& info : e.remove<int>("hp").components()) names.push_back(info.name);
  EXPECT_THAT(names, ElementsAre(Key(), Key(""), Key("slot", 1)));
}

TEST_F(Entities, AUidFindsOrMakesOneEntity) {
  const Entity boss = registry["boss"];
  EXPECT_EQ(registry["boss"], boss);
  EXPECT_EQ(boss.uid(), Key("boss"));
  EXPECT_THAT(error_of([&] { registry.create_with_uid("boss"); }), HasSubstr("\"boss\" is in use"));
  EXPECT_THAT(error_of([&] { registry[Key()]; }), HasSubstr("empty"));
  boss.destroy();
  EXPECT_FALSE(registry.find("boss"));
  EXPECT_THAT(error_of([&] { std::as_const(registry)["boss"]; }), HasSubstr("\"boss\""));
  EXPECT_NE(registry.create_with_uid("boss", Body{}), boss);
  EXPECT_EQ(registry.size(), 1U);
}

TEST_F(Entities, MistakesThrowWithTheNamesInvolved) {
  const Entity e = registry["ann"];
  EXPECT_THAT(error_of([&] { e.get<Health>(); }),
              HasSubstr("entity \"ann\" has no component tickwire::test::Health"));
  EXPECT_THAT(error_of([&] { e.get<int>("hp"); }), HasSubstr("int \"hp\""));
  EXPECT_THAT(error_of([&] { e.add_tag(Key()); }), HasSubstr("empty key"));
  EXPECT_THAT(error_of([&] { registry.global().destroy(); }), HasSubstr("global"));
  e.destroy();
  e.destroy();
  EXPECT_THAT(error_of([&] { e.set(Body{}); }), HasSubstr("entity 1 is not alive"));
  EXPECT_THAT(error_of([&] { e.get<Body>(); }), HasSubstr("entity 1 is not alive"));
  EXPECT_THAT(error_of([&] { registry.get(e); }), HasSubstr("entity 1 is not alive"));
  EXPECT_THAT(error_of([&] { registry.create().set_relation("r", e); }), HasSubstr("not alive"));
  EXPECT_THAT(error_of([&] { Entity().set(Body{}); }), HasSubstr("null id"));
  EXPECT_EQ(e.try_get<Body>(), nullptr);
  EXPECT_FALSE(registry.find(EntityId()));
  EXPECT_FALSE(registry.find(EntityId(~std::uint64_t{0})));
}

TEST_F(Entities, AStaleIdNeverComesAliveAndAnExhaustedIndexIsRetired) {
  const Entity first = registry.create();
  first.destroy();
  for (int i = 0; i < 5000; ++i) {
    const Entity next = registry.create();
    ASSERT_EQ(next.id().index(), first.id().index());
    ASSERT_FALSE(first.alive());
    next.destroy();
  }
  Access::create(registry, {1, EntityId::max_generation - 1}).destroy();
  const Entity last = registry.create();
  EXPECT_EQ(last.id(), EntityId(1, EntityId::max_generation));
  last.destroy();
  EXPECT_EQ(registry.create().id(), EntityId(2, 0));
  EXPECT_FALSE(last.alive());
  EXPECT_FALSE(first.alive());
}

TEST_F(Entities, HandlesAndHooksFollowAMovedRegistry) {
  Registry other;
  const Entity e = other.create(Body{3});
  other.on_create([&](Entity) { log.emplace_back("created"); });
  registry = std::move(other);
  EXPECT_EQ(&e.registry(), &registry);
  EXPECT_EQ(e.instantiate().get<const Body>().x, 3);
  EXPECT_THAT(log, ElementsAre("created"));
}

TEST_F(Entities, ARegistryWorksAcrossASharedLibrary) {
  ASSERT_NE(plugin::description(), &detail::stored_type<plugin::Shared>());
  registry.create(plugin::Shared{2});
  plugin::play(registry);
  std::vector<int> values;
  registry.each([&](const plugin::Shared& shared) { values.push_back(shared.value); });
  EXPECT_THAT(values, ElementsAre(4, 7));
}

TEST_F(Entities, HundredsOfPoolsAllLetGoOfADestroyedEntity) {
  const Entity a = registry.create();
  const Entity b = registry.create();
  for (int i = 0; i < 200; ++i) {
    a.set_named(i, i);
    b.set_named(i, -i);
  }
  b.remove<int>(150);
  a.destroy();
  EXPECT_EQ(b.components().size(), 199U);
  EXPECT_EQ(b.get<int>(199), -199);
  EXPECT_THAT(found(has<int>(100)), ElementsAre(b));
}

TEST_F(Entities, AComponentIsFoundWhetherItIsRareOrBecomesCommon) {
  const std::vector<Entity> all = create_bodies(9000);
  Access::track(registry);
  for (const int step : {2999, 701, 7}) {
    for (int i = 8999; i >= 0; i -= step) all[i].set(Speed{i});
    all[8999 - step].remove<Speed>();
    int visits = 0;
    registry.each([&](const Body& body, Speed& speed) { visits += body.x == speed.x ? 1 : 9999; });
    EXPECT_EQ(visits, std::ranges::count_if(all, [](Entity e) { return e.has<Speed>(); }));
    EXPECT_GE(visits, 8999 / step);
    Access::check_invariants(registry);
  }
}

TEST_F(Entities, KeysMadeAtRunTimeAreFreed) {
  const Entity keeper = registry.create();
  for (const bool tracking : {false, true}) {
    Access::track(registry, tracking);
    for (int i = 0; i < 100; ++i) {
      const Key key{"player", i};
      const Entity e = registry[key].add_tag(key).set_named(key, i).set_link(keeper, i, key);
      keeper.add_relation(key, e).add_tag({key, 1}).remove_tag({key, 1});
      registry.on_change<Body>(key, [](Entity, const Body*, const Body*) {}).remove();
      EXPECT_EQ(registry.query(any_of(has_tag({key, 2}), has<int>({key, 2}))).count(), 0U);
      registry.each([&](Entity each, With<Tag<"never">>) { each.destroy(); });
      e.destroy();
      if (tracking) Access::take_changes(registry);
      ASSERT_LE(Access::key_count(registry), tracking ? 6U : 0U);
    }
  }
  Access::take_changes(registry);
  EXPECT_EQ(Access::key_count(registry), 0U);
}

}  // namespace
}  // namespace tickwire::test
