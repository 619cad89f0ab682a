#include <map>
#include <set>

#include "common/ecs/ecs_fixture.hpp"
#include "support/thread_meeting.hpp"
#include "tickwire/nearby.hpp"
#include "tickwire/parallel.hpp"

namespace tickwire::test {
namespace {

struct Friend {
  EntityId id;
};
struct Diary {
  std::vector<int> days;
};

using ParallelSystem = RegistryTest;

// A world with holes in its pools, instances of a prefab, and a tag.
void populate_at_random(Registry& registry, std::uint64_t seed) {
  Random random(seed);
  const Entity prefab = registry.create(Body{7}, Speed{3});
  std::vector<Entity> all{prefab};
  for (int i = 0; i < 700; ++i) {
    const Entity entity =
        random.chance(0.1) && seed % 2 == 0 ? prefab.instantiate() : registry.create();
    if (seed % 3 == 0 || random.chance(0.9)) entity.set(Body{i});
    if (random.chance(0.8)) entity.set(Friend{all[random.integer<std::size_t>(0, all.size() - 1)]});
    if (seed % 3 != 0 && random.chance(0.5)) entity.set(Diary{{i}});
    if (random.chance(0.7)) entity.add_tag("awake");
    all.push_back(entity);
  }
}

std::string print_world(const Registry& registry) {
  std::string text;
  registry.each(
      [&](ConstEntity entity, const Body* body, const Health* health, const Diary* diary) {
        text += std::to_string(entity.id().value()) + ':' + (body ? std::to_string(body->x) : "") +
                ',' + (health ? std::to_string(health->amount) : "") + ',' +
                (diary ? testing::PrintToString(diary->days) : "") + ' ';
      });
  return text;
}

int mixed(int own, const Body* other, const Diary* diary) {
  return (own * 31 + (other ? other->x : 1) + (diary ? diary->days.back() : 2)) % 1009;
}

// The rules of `gossip` below, written out with copies and a list, for an ordinary system.
void gossip_by_hand(Registry& registry, const Query& filter) {
  std::map<EntityId, Body> bodies;
  std::map<EntityId, Diary> diaries;
  registry.each([&](Entity entity, const Body& body) { bodies[entity] = body; });
  registry.each([&](Entity entity, const Diary& diary) { diaries[entity] = diary; });
  std::vector<std::tuple<EntityId, EntityId, int>> visited;
  Systems systems;
  const auto visit = [&](Entity self, Body& body, const Friend& other, Diary* diary) {
    body.x = mixed(body.x, bodies.contains(other.id) ? &bodies[other.id] : nullptr,
                   diaries.contains(other.id) ? &diaries[other.id] : nullptr);
    if (diary != nullptr) diary->days.push_back(body.x);
    visited.emplace_back(self, other.id, body.x);
  };
  systems.add("gossip", visit, filter).run(registry);
  for (const auto& [self, other, value] : visited) {
    if (value % 13 == 0) registry.create(Body{value}, Friend{self});
    if (const auto found = registry.find(other); found && value % 3 == 0) found->set(Health{value});
    if (const auto found = registry.find(self); found && value % 5 == 0) found->remove<Health>();
    if (const auto found = registry.find(self); found && value % 17 == 0) found->destroy();
  }
}

void gossip(ConstEntity self, Body& body, const Friend& other, Diary* diary, const Registry& world,
            Deferred later) {
  const auto found = world.find(other.id);
  body.x = mixed(body.x, found ? found->try_get<Body>() : nullptr,
                 found ? found->try_get<Diary>() : nullptr);
  if (diary != nullptr) diary->days.push_back(body.x);
  if (body.x % 13 == 0) later.create(Body{body.x}, Friend{self});
  if (body.x % 3 == 0) later.set(other.id, Health{body.x});
  if (body.x % 5 == 0) later.remove<Health>(self);
  if (body.x % 17 == 0) later.destroy(self);
}

TEST_F(ParallelSystem, EqualsAnOrdinaryOneThatReadsCopies) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Query filter = seed % 2 == 0 ? has_tag("awake") : has<Body>();
    for (const std::size_t threads : {1, 2, 8}) {
      Registry expected;
      Registry shared;
      shared.set_threads(threads);
      populate_at_random(expected, seed);
      populate_at_random(shared, seed);
      std::optional<ThreadMeeting> meeting;
      Systems parallel;
      parallel.add_parallel(
          "gossip",
          [&](ConstEntity self, Body& body, const Friend& other, Diary* diary,
              const Registry& world, Deferred later) {
            if (threads > 1) meeting->attend();
            gossip(self, body, other, diary, world, later);
          },
          filter);
      for (int tick = 0; tick < 4; ++tick) {
        meeting.emplace();
        gossip_by_hand(expected, filter);
        parallel.run(shared);
        ASSERT_EQ(print_world(shared), print_world(expected)) << seed << " on " << threads;
        ASSERT_EQ(meeting->was_shared(), threads > 1);
      }
      Access::check_invariants(shared);
    }
  }
}

TEST_F(ParallelSystem, GivesTheSameOnAnyThreadsWithoutAFilter) {
  std::set<std::string> worlds;
  for (const std::size_t threads : {1, 3, 8}) {
    Registry world;
    world.set_threads(threads);
    populate_at_random(world, 3);
    Systems parallel;
    parallel.add_parallel<gossip>("gossip").add_parallel(
        "draw", [](Body& body, EntityRandom random) { body.x += random.integer(0, 500); });
    for (int tick = 0; tick < 10; ++tick) parallel.run(world);
    worlds.insert(print_world(world));
  }
  EXPECT_EQ(worlds.size(), 1U);
}

TEST_F(ParallelSystem, DrawsDifferByEntitySystemAndRun) {
  create_bodies(500);
  std::set<std::uint64_t> draws;
  const auto draw = [&](const Body&, EntityRandom random, Deferred later) {
    later.run(
        [&, both = std::array{random(), random()}] { draws.insert(both.begin(), both.end()); });
  };
  systems.add_parallel("one", draw).add_parallel("two", draw);
  systems.run(registry);
  systems.run(registry);
  EXPECT_EQ(draws.size(), 500U * 2 * 2 * 2);
}

TEST_F(ParallelSystem, ReadsItsPrefabAsItWas) {
  const Entity prefab = registry.create(Body{1}, Speed{});
  const Entity instance = prefab.instantiate(Speed{});
  systems.add_parallel("both", [](ConstEntity, Body* own, const Body& read, Speed& speed) {
    if (own != nullptr) own->x = 2;
    speed.x = read.x;
  });
  systems.run(registry);
  EXPECT_EQ(prefab.get<Body>().x, 2);
  EXPECT_EQ(prefab.get<Speed>().x, 1);
  EXPECT_EQ(instance.get<Speed>().x, 1);
}

TEST_F(ParallelSystem, ReadsAsItWasThroughAStoredHandleOrAVariable) {
  struct Leader {
    ConstEntity entity;
  };
  const Entity first = registry.create(Body{1});
  const Entity second = registry.create(Body{2}, Leader{first});
  first.set(Leader{second});
  registry.global().set(Diary{{5}});
  second.set(Diary{});
  systems.add_parallel("swap",
                       [](Body& body, const Leader& leader) { body = leader.entity.get<Body>(); });
  systems.add_parallel("copy", [](Diary& own, Variable<const Diary> all) {
    own.days.push_back(static_cast<int>(all->days.size()));
  });
  systems.run(registry);
  EXPECT_EQ(first.get<Body>().x, 2);
  EXPECT_EQ(second.get<Body>().x, 1);
  EXPECT_THAT(second.get<Diary>().days, ElementsAre(1));
}

TEST_F(ParallelSystem, CanQueryAndIterateFromEveryThread) {
  registry.set_threads(4);
  for (const Entity entity : create_bodies(60)) entity.set(Health{}).add_tag("counted");
  registry.global().set(Speed{1000});
  ThreadMeeting meeting;
  systems.add_parallel(
      "sum", [&](Health& health, const Registry& world, Variable<const Speed> more) {
        meeting.attend();
        health.amount = more->x + static_cast<int>(world.query(has_tag("counted")).count());
        world.each([&](const Body& body, const Health& old, Without<Dead>) {
          health.amount += body.x + old.amount;
        });
      });
  systems.run(registry);
  EXPECT_TRUE(meeting.was_shared());
  registry.each([](const Health& health) { EXPECT_EQ(health.amount, 1000 + 60 + 59 * 30); });
}

TEST_F(ParallelSystem, VisitsAllAndReportsTheFirstThatThrows) {
  for (const std::size_t threads : {1, 8}) {
    Registry world;
    world.set_threads(threads);
    for (int i = 0; i < 400; ++i) world.create(Body{i}, Health{});
    ThreadMeeting meeting;
    Systems failing;
    failing.add_parallel("fail", [&](const Body& body, Health& health, Deferred later) {
      if (threads > 1) meeting.attend();
      health.amount = 1;
      later.create(Dead{});
      if (body.x % 50 == 49) throw std::runtime_error("at " + std::to_string(body.x));
    });
    EXPECT_EQ(error_of([&] { failing.run(world); }), "system \"fail\": at 49");
    world.each([](const Health& health) { EXPECT_EQ(health.amount, 1); });
    EXPECT_EQ(world.size(), 400U);
    EXPECT_TRUE(world.create(Dead{}).alive());
  }
}

TEST_F(ParallelSystem, RefusesEveryWriteThroughWhatItCaptured) {
  const Entity entity = registry.create(Body{1}, Health{2}).set_named("hp", 3).add_tag("old");
  entity.set_link(entity, Speed{4}).set_relation("likes", entity);
  const std::vector<std::function<void()>> writes{
      [&] { registry.create(); },
      [&] { registry["new"]; },
      [&] { registry.each([](Health&) {}); },
      [&] { registry.on_create([](Entity) {}); },
      [&] { registry.cascade("likes"); },
      [&] { registry.set_threads(2); },
      [&] { Systems().run(registry); },
      [&] { Nearby<Body>(registry, &Body::x, &Body::x); },
      [&] { entity.get<Health>(); },
      [&] { entity.get<int>("hp"); },
      [&] { entity.get_link<Speed>(entity); },
      [&] { entity.set(Health{}); },
      [&] { entity.set(Health{}, Dead{}); },
      [&] { entity.set_named("hp", 0); },
      [&] { entity.set_link(entity, Speed{}); },
      [&] { entity.remove<Health>(); },
      [&] { entity.remove<int>("hp"); },
      [&] { entity.remove_link<Speed>(entity); },
      [&] { entity.add_tag("new"); },
      [&] { entity.remove_tag("old"); },
      [&] { entity.add_relation("hates", entity); },
      [&] { entity.remove_relation("likes"); },
      [&] { entity.instantiate(); },
      [&] { entity.destroy(); }};
  for (std::size_t i = 0; i < writes.size(); ++i) {
    Systems writing;
    writing.add_parallel("write", [&](Body&) { writes[i](); });
    EXPECT_THAT(error_of([&] { writing.run(registry); }), HasSubstr("through a Deferred")) << i;
  }
  EXPECT_EQ(entity.get<Health>().amount, 2);
}

TEST_F(ParallelSystem, MarksWhatItWritesAndRunsHooksForWhatItDefers) {
  const std::vector<Entity> bodies = create_bodies(100);
  bodies[7].set(Speed{1});
  registry.on_create([&](Entity) { log.emplace_back("created"); });
  systems.add_parallel("move", [](Body& body, const Speed& speed, Deferred later) {
    body.x += speed.x;
    later.create(std::make_unique<int>(1));
  });
  Access::track(registry);
  systems.run(registry);
  const detail::Changes changes = Access::take_changes(registry);
  ASSERT_EQ(changes.pools.size(), 2U);
  EXPECT_THAT(std::vector(changes.pools[0].written.begin(), changes.pools[0].written.end()),
              ElementsAre(bodies[7].id().index()));
  EXPECT_THAT(log, ElementsAre("created"));
}

TEST_F(ParallelSystem, NamesWhatCannotBeShared) {
  EXPECT_THAT(error_of([&] { systems.add_parallel("once", [](const Registry&) {}); }),
              HasSubstr("asks nothing of an entity"));
  EXPECT_THAT(error_of([&] { registry.set_threads(1025); }), HasSubstr("from 1 to 1024"));
  systems.add_parallel("inner", [](Body&) {});
  create_bodies(1);
  EXPECT_THAT(error_of([&] { registry.each([&](const Body&) { systems.run(registry); }); }),
              HasSubstr("cannot run a parallel system inside"));
}

}  // namespace
}  // namespace tickwire::test
