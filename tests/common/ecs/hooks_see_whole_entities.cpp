#include "ecs_fixture.hpp"

namespace tickwire::test {
namespace {

class Hooks : public RegistryTest {
 protected:
  template <class Source>
  void log_everything(Source& source) {
    const auto name = [](ConstEntity e) { return std::to_string(e.id().value()); };
    const auto value = [](const Body* body) { return body ? std::to_string(body->x) : "-"; };
    source.on_create([=, this](ConstEntity e) { log.push_back("create " + name(e)); });
    source.on_remove([=, this](ConstEntity e, Removal why) {
      log.push_back((why == Removal::destroyed ? "destroy " : "hide ") + name(e));
    });
    source.template on_change<Body>([=, this](ConstEntity, const Body* before, const Body* after) {
      log.push_back(value(before) + " to " + value(after));
    });
    source.on_tag([this](ConstEntity, const Key& tag, bool added) {
      log.push_back((added ? "+" : "-") + std::string(tag.text()));
    });
    source.on_relation([=, this](ConstEntity from, const Key&, ConstEntity to, bool added) {
      log.push_back((added ? "+" : "-") + name(from) + ">" + name(to));
    });
  }
};

TEST_F(Hooks, ReportEveryChangeOnceWithOldAndNewValues) {
  log_everything(registry);
  const Entity a = registry.create(Body{1}).set(Body{2}).remove<Body>().remove<Body>();
  const Entity b = a.instantiate(Body{3}).add_tag("t").add_tag("t");
  a.add_relation("r", a).set_relation("r", b).set_relation("r", b);
  EXPECT_THAT(std::exchange(log, {}),
              ElementsAre("create 1", "- to 1", "1 to 2", "2 to -", "create 2", "+2>1", "- to 3",
                          "+t", "+1>1", "-1>1", "+1>2"));
  b.destroy();
  EXPECT_THAT(log, ElementsAre("destroy 2", "3 to -", "-t", "-2>1", "-1>2"));
}

TEST_F(Hooks, SeeAllTheComponentsOfOneCall) {
  int whole = 0;
  registry.on_create([&](Entity e) { whole += e.has<Body>() && e.has<Speed>() ? 1 : 0; });
  registry.on_change<Body>([&](Entity e, const Body*, const Body* after) {
    whole += e.get<Speed>().x == after->x ? 1 : 0;
  });
  registry.create(Body{1}, Speed{1}).set(Body{2}, Speed{2});
  EXPECT_EQ(whole, 3);
}

TEST_F(Hooks, SeeAWholeCascadeIntact) {
  registry.cascade("ChildOf");
  const Entity parent = registry.create_with_uid("p", Body{}, Speed{}).add_tag("t");
  const Entity child = registry.create(Body{}, Speed{}).set_relation("ChildOf", parent);
  int calls = 0;
  const auto check = [&] {
    ++calls;
    EXPECT_TRUE(parent.has<Body>() && parent.has<Speed>() && parent.has_tag("t"));
    EXPECT_EQ(child.target("ChildOf"), registry.find("p"));
    EXPECT_TRUE(child.has<Body>());
  };
  registry.on_remove([&](Entity e) {
    check();
    e.destroy();
  });
  registry.on_change<Speed>([&](Entity, const Speed*, const Speed*) { check(); });
  registry.on_relation("ChildOf", [&](Entity, Entity, bool) { check(); });
  parent.destroy();
  EXPECT_EQ(calls, 5);
  EXPECT_EQ(registry.size(), 0U);
}

TEST_F(Hooks, CanRescueOrAddChildrenOfADyingParent) {
  registry.cascade("ChildOf");
  const Entity parent = registry.create();
  const Entity rescued = registry.create().set_relation("ChildOf", parent);
  const Entity doomed = registry.create().set_relation("ChildOf", parent);
  registry.on_remove([&](Entity e) {
    if (e == parent) rescued.remove_relation("ChildOf");
    if (e == doomed) registry.create().set_relation("ChildOf", parent);
  });
  parent.destroy();
  EXPECT_THAT(found({}), ElementsAre(rescued));
}

TEST_F(Hooks, MayUseNewTypesCreateAndAddHooks) {
  struct Fresh {
    int value;
  };
  const Entity e = registry.create(Body{1});
  registry.on_change<Body>([&](Entity entity, const Body* before, const Body* after) {
    if (entity != e) return;
    for (int i = 0; i < 100; ++i) registry.create(Body{}, Fresh{i}).set_named(i, i);
    for (int i = 0; i < 100; ++i) registry.on_change<Body>([](Entity, const Body*, const Body*) {});
    log.push_back(std::to_string(before->x) + std::to_string(after->x));
  });
  e.set(Body{2});
  EXPECT_THAT(log, ElementsAre("12"));
  EXPECT_EQ(found(has<Fresh>()).size(), 100U);
}

TEST_F(Hooks, AllRunAndTheChangeCompletesEvenIfOneThrows) {
  const Entity e = registry.create(Body{});
  registry.on_remove([](Entity) { throw Error("first"); });
  registry.on_remove([](Entity) { throw Error("second"); });
  registry.on_create([](Entity) { throw Error("made"); });
  log_everything(registry);
  EXPECT_EQ(error_of([&] { e.destroy(); }), "first");
  EXPECT_FALSE(e.alive());
  EXPECT_EQ(error_of([&] { registry["x"]; }), "made");
  EXPECT_TRUE(registry.find("x"));
  EXPECT_THAT(log, ElementsAre("destroy 1", "0 to -", "create 4294967297"));
}

TEST_F(Hooks, CanBeRemovedFromInsideAndAfterTheRegistryIsGone) {
  Hook self;
  Hook next;
  self = registry.on_create([&, text = std::string(40, 'x')](Entity) {
    self.remove();
    next.remove();
    log.push_back(text);
  });
  next = registry.on_create([&](Entity) { log.emplace_back("never"); });
  create_bodies(2);
  EXPECT_THAT(log, ElementsAre(std::string(40, 'x')));
  Hook orphan = Registry().on_create([](Entity) {});
  orphan.remove();
}

TEST_F(Hooks, CanListenToOneNameOrTag) {
  registry.on_change<int>("hp", [&](Entity, const int*, const int*) { log.emplace_back("hp"); });
  registry.on_tag("b", [&](Entity, bool) { log.emplace_back("b"); });
  registry.create(1).set_named("mp", 1).set_named("hp", 1).add_tag("a").add_tag("b");
  EXPECT_THAT(log, ElementsAre("hp", "b"));
}

TEST_F(Hooks, OfAMirrorRunOnTheOldStateAndThenOnTheWholeTick) {
  struct Shown : detail::MirrorHooks {
    explicit Shown(Registry& mirror) : MirrorHooks(mirror) {}
  } shown(registry);
  const Entity leaving = Access::create(registry, EntityId(9)).set(Body{9});
  const Entity staying = Access::create(registry, EntityId(3)).set(Body{3}).add_tag("old");
  staying.set_relation("r", leaving);
  log_everything(shown);

  Access::announce_removal(registry, leaving, Removal::out_of_view);
  EXPECT_TRUE(leaving.has<Body>());
  Access::defer_hooks(registry);
  staying.remove_relation("r").remove_tag("old").set(Body{4});
  Access::erase(registry, leaving);
  Access::create(registry, EntityId(9), "back").set(Body{5}).set_relation("r", staying);
  EXPECT_THAT(std::exchange(log, {}), ElementsAre("hide 9", "9 to -", "-3>9"));
  Access::run_deferred_hooks(registry);
  EXPECT_THAT(log, ElementsAre("create 9", "-old", "3 to 4", "- to 5", "+9>3"));
  EXPECT_THAT(error_of([&] { Access::create(registry, {3, 1}); }), HasSubstr("has its index"));
  EXPECT_THAT(error_of([&] { Access::create(registry, {~0U, 0}); }), HasSubstr("out of range"));
}

}  // namespace
}  // namespace tickwire::test
