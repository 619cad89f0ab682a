#include "ecs_fixture.hpp"

namespace tickwire {
namespace test {
struct Table {
  int calls = 0;
};
}  // namespace test
template <>
inline constexpr bool detail::is_context<test::Table> = true;
}  // namespace tickwire

namespace tickwire::test {
namespace {

using System = RegistryTest;

void swim(const Speed& speed, Body& body) noexcept { body.x += speed.x; }

TEST_F(System, PlainFunctionsRunThroughAPointerOrInlined) {
  const Entity e = registry.create(Body{}, Speed{2});
  const Entity tagged = registry.create(Body{}, Speed{2}).add_tag("fast");
  systems.add("pointer", swim).add<swim>("inlined").add<swim>("again", has_tag("fast"), "phase");
  systems.run(registry);
  EXPECT_EQ(e.get<Body>().x, 4);
  EXPECT_EQ(tagged.get<Body>().x, 6);
}

TEST_F(System, OptionalNamedAndFilterParametersAreInjected) {
  const Entity a = registry.create(Speed{5}).set_named("hp", 1).add_tag("fish");
  const Entity b = registry.create().set_named("hp", 1).add_tag("fish");
  const Entity dead = registry.create(Dead{}).set_named("hp", 1).add_tag("fish");
  const Entity untagged = registry.create().set_named("hp", 1);
  systems.add("heal", [](Named<"hp", int> hp, const Speed* speed, With<Tag<"fish">>,
                         Without<Dead>) { *hp += speed != nullptr ? speed->x : 100; });
  systems.run(registry);
  EXPECT_EQ(a.get<int>("hp"), 6);
  EXPECT_EQ(b.get<int>("hp"), 101);
  EXPECT_EQ(dead.get<int>("hp"), 1);
  EXPECT_EQ(untagged.get<int>("hp"), 1);
}

TEST_F(System, VariablesAreComponentsOfTheGlobalEntity) {
  create_bodies(3);
  systems.add("blow", [](const Body&, Variable<const Speed> wind, Variable<int, "total"> total) {
    *total += wind->x;
  });
  EXPECT_THAT(error_of([&] { systems.run(registry); }),
              HasSubstr("system \"blow\": variable tickwire::test::Speed is not set"));
  registry.global().set(Speed{2}).set_named("total", 0);
  systems.run(registry);
  EXPECT_EQ(registry.global().get<int>("total"), 6);
}

TEST_F(System, OneThatAsksNothingOfAnEntityRunsOnce) {
  create_bodies(3);
  Table table;
  int bare = 0;
  int handles = 0;
  systems.add("bare", [&, owned = std::make_unique<int>(1)]() mutable { bare += *owned; })
      .add("room", [&](Table& t, Registry& r) { t.calls += &r == &registry ? 1 : 0; })
      .add("handles", [&](ConstEntity) { ++handles; });
  detail::Access::run(systems, registry, &table);
  EXPECT_THAT((std::array{bare, table.calls, handles}), ElementsAre(1, 1, 3));
  EXPECT_THAT(error_of([&] { systems.run(registry); }), HasSubstr("\"room\" takes a Room"));
}

TEST_F(System, RunsInTheOrderAddedAndCanBeSwitched) {
  for (const std::string name : {"a", "b", "c"}) {
    systems.add(name, [this, name] { log.push_back(name); }, name == "b" ? "" : "physics");
  }
  systems.run(registry);
  systems.disable_phase("physics").run(registry);
  systems.enable("c").disable("b").run(registry);
  EXPECT_THAT(log, ElementsAre("a", "b", "c", "b", "c"));
  EXPECT_FALSE(systems.list().at(0).enabled);
  EXPECT_TRUE(systems.enabled("c"));
  EXPECT_EQ(error_of([&] { systems.enable("d"); }), R"(unknown system "d" (known: "a", "b", "c"))");
  EXPECT_EQ(error_of([&] { systems.enable_phase("x"); }),
            R"(unknown phase "x" (known: "physics"))");
  EXPECT_THAT(error_of([&] { systems.add("a", [] {}); }), HasSubstr("already added"));
}

TEST_F(System, OneAddedByAnotherWaitsForTheNextRun) {
  systems.add("adder", [&] {
    log.emplace_back("adder");
    systems.disable("adder").add("added", [&] { log.emplace_back("added"); });
  });
  systems.run(registry);
  EXPECT_THAT(log, ElementsAre("adder"));
  systems.run(registry);
  EXPECT_THAT(log, ElementsAre("adder", "added"));
}

TEST_F(System, EachKeepsTheTimeOfItsOwnRuns) {
  systems.add("busy", [] {
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds{1};
    while (std::chrono::steady_clock::now() < until) {
    }
  });
  systems.add("off", [] {}).disable("off");
  systems.run(registry);
  systems.run(registry);
  EXPECT_GE(systems.list()[0].time, std::chrono::milliseconds{2});
  EXPECT_EQ(systems.list()[1].time.count(), 0);
}

TEST_F(System, AnExceptionNamesTheSystemAndKeepsTheOriginal) {
  systems.add("bad", [] { throw std::out_of_range("too far"); });
  try {
    systems.run(registry);
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "system \"bad\": too far");
    EXPECT_THROW(std::rethrow_if_nested(error), std::out_of_range);
  }
}

TEST_F(System, PacksItsMatchesAndAQueryMovesNothing) {
  const std::vector<Entity> all = create_bodies(100);
  for (int i = 99; i >= 0; i -= 2) all[i].set(Speed{});
  const auto before = Access::capture(registry).pools;
  registry.each(swim);
  EXPECT_EQ(Access::capture(registry).pools.at(0).entities, before.at(0).entities);
  systems.add("swim", swim).run(registry);
  auto after = Access::capture(registry).pools;
  after.at(0).entities.resize(50);
  EXPECT_EQ(after.at(0).entities, after.at(1).entities);
}

}  // namespace
}  // namespace tickwire::test
