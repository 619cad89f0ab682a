#include <cmath>
#include <future>

#include "common/ecs/ecs_fixture.hpp"
#include "support/thread_meeting.hpp"
#include "tickwire/nearby.hpp"

namespace tickwire::test {
namespace {

struct Spot {
  double x = 0, y = 0, z = 0;
};

using Found = std::vector<std::pair<double, std::uint32_t>>;
constexpr double endless = std::numeric_limits<double>::infinity();

Found found_by(const std::vector<Neighbor>& neighbors) {
  Found found;
  for (const auto& [entity, distance] : neighbors)
    found.emplace_back(distance, entity.id().index());
  return found;
}

Found look_at_all(const Registry& registry, Spot centre, bool flat, double radius,
                  std::size_t count, bool only_living = false) {
  Found found;
  registry.each([&](ConstEntity entity, const Spot& at, With<Own<Spot>>) {
    const double dz = flat ? 0 : at.z - centre.z;
    const double squared =
        (at.x - centre.x) * (at.x - centre.x) + (at.y - centre.y) * (at.y - centre.y) + dz * dz;
    if (std::isfinite(squared) && squared <= radius * radius &&
        !(only_living && entity.has<Dead>())) {
      found.emplace_back(squared, entity.id().index());
    }
  });
  std::ranges::sort(found);
  found.resize(std::min(found.size(), count));
  for (auto& [distance, index] : found) distance = std::sqrt(distance);
  return found;
}

// Changes a world in every way that there is, and asks two indexes after each change.
class Wanderers {
 public:
  explicit Wanderers(std::uint64_t seed) : random_(seed), is_tracked_(seed % 2 == 0) {
    Access::track(registry_, is_tracked_);
    registry_.set_threads(3);
  }

  void change() {
    const int kind = random_.integer(0, 11);
    for (int i = kind == 0 ? random_.integer(1, 250) : 0; i > 0; --i)
      ids_.push_back(registry_.create(place()));
    // In order along a line, which is the worst for a tree.
    for (int i = kind == 1 ? 120 : 0; i > 0; --i) {
      ids_.push_back(registry_.create(Spot{line_ += 0.01, 3, 3}));
      flat_.nearest({line_, 3}, 1);
    }
    for (int i = random_.integer(0, kind == 2 ? 400 : 4); i > 0; --i) change_one();
    if (kind == 3) registry_.each([&](Spot& at) { at.x += random_.real(-3, 3); });
    if (kind == 4) registry_.each([&](Spot& at, With<Dead>) { at = place(); });
    if (kind == 5) {
      registry_.each([&](Spot& at) {
        solid_.nearest({0, 0, 0}, 1);
        at.y += 1;
      });
    }
    if (kind == 6 || kind == 7) {
      const auto drift = [&](Spot& at) {
        at.y += static_cast<double>(flat_.within({0, 0}, 9).size() % 3);
      };
      Systems().add_parallel("drift", drift, kind == 6 ? has<Dead>() : has<Spot>()).run(registry_);
    }
    if (kind == 8 && is_tracked_) Access::take_changes(registry_);
    if (kind == 9 && random_.chance(0.2))
      registry_.each([](Spot& at) { at = {at.x / 50 + 500, 1, 1}; });
  }

  void check() {
    const Spot at{random_.real(-30, 30), std::round(random_.real(-30, 30)), 1};
    const double radius = random_.chance(0.1) ? endless : random_.integer(0, 25);
    const std::size_t count =
        random_.chance(0.2) ? random_.integer(33, 300) : random_.integer(0, 9);
    const auto living = [](ConstEntity entity) { return !entity.has<Dead>(); };
    ASSERT_EQ(found_by(flat_.within({at.x, at.y}, radius)),
              look_at_all(registry_, at, true, radius, SIZE_MAX));
    ASSERT_EQ(found_by(flat_.nearest({at.x, at.y}, count, living)),
              look_at_all(registry_, at, true, endless, count, true));
    if (random_.chance(0.5)) return;
    ASSERT_EQ(found_by(solid_.nearest({at.x, at.y, at.z}, count, radius, none_of<Dead>())),
              look_at_all(registry_, at, false, radius, count, true));
    std::vector<ConstEntity> inside;
    for (const ConstEntity entity : std::as_const(registry_).query(has<Spot>().own()).entities()) {
      const Spot& spot = entity.get<Spot>();
      if (spot.x >= at.x && spot.x <= at.x + 20 && spot.y >= at.y - 9 && spot.y <= at.y &&
          std::isfinite(spot.z)) {
        inside.push_back(entity);
      }
    }
    ASSERT_EQ(solid_.in_box({at.x, at.y, -endless}, {at.x + 20, at.y - 9, endless}), inside);
  }

 private:
  // Many are on whole numbers, so that distances are equal.
  Spot place() {
    if (random_.chance(0.02)) return {random_.chance(0.5) ? std::nan("") : endless, 0, 0};
    if (random_.chance(0.02)) return {1e30, -1e30, 0};
    if (random_.chance(0.15)) return {5, 5, 5};
    const auto one = [&] {
      return random_.chance(0.6) ? random_.integer(-20, 20) : random_.real(-40, 40);
    };
    return {one(), one(), one()};
  }

  void change_one() {
    const auto entity =
        ids_.empty() ? std::nullopt
                     : registry_.find(ids_[random_.integer<std::size_t>(0, ids_.size() - 1)]);
    if (!entity) return;
    const int kind = random_.integer(0, 6);
    if (kind == 0) entity->destroy();
    if (kind == 1) entity->remove<Spot>();
    if (kind == 2) entity->set(Dead{});
    if (kind == 3) entity->set(place());
    if (kind == 4) entity->instantiate();
    if (Spot* at = kind > 4 ? entity->try_get<Spot>() : nullptr) at->y += random_.real(-2, 2);
  }

  Random random_;
  bool is_tracked_;
  Registry registry_;
  Nearby<Spot> flat_{registry_, &Spot::x, &Spot::y};
  Nearby<Spot, 3> solid_{registry_, &Spot::x, &Spot::y, [](const Spot& at) { return at.z; }};
  std::vector<EntityId> ids_;
  double line_ = 0;
};

TEST(NearbyIndex, EqualsALookAtEveryEntity) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Wanderers world(seed);
    for (int round = 0; round < 90 && !HasFailure(); ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      world.change();
      world.check();
    }
  }
}

class NearbyTest : public RegistryTest {
 protected:
  Nearby<Spot> nearby{registry, &Spot::x, &Spot::y};
};

TEST_F(NearbyTest, ReadsOnlyWhatWasWritten) {
  int reads = 0;
  const Nearby<Spot> counted{registry, [&](const Spot& at) { return ++reads, at.x; }, &Spot::y};
  std::vector<Entity> all;
  all.reserve(1000);
  for (int i = 0; i < 1000; ++i) all.push_back(registry.create(Spot{1.0 * i, 0}));
  counted.nearest({0, 0}, 1);
  reads = 0;
  all[900].get<Spot>().x = -1;
  EXPECT_EQ(counted.nearest({-5, 0}, 1).at(0).entity, all[900]);
  counted.nearest({0, 0}, 1);
  EXPECT_EQ(reads, 1);
}

TEST_F(NearbyTest, LooksAtFewOfACrowdOnOneSpot) {
  for (int i = 0; i < 5000; ++i) registry.create(Spot{1, 1});
  int looks = 0;
  const auto found = nearby.nearest({4, 5}, 2, [&](ConstEntity) { return ++looks > 0; });
  EXPECT_EQ(found_by(found), (Found{{5, 1}, {5, 2}}));
  EXPECT_LT(looks, 100);
}

TEST_F(NearbyTest, LeavesTheMarksForReplication) {
  const std::vector<Entity> all{registry.create(Spot{}), registry.create(Spot{}),
                                registry.create(Spot{})};
  nearby.nearest({0, 0}, 1);
  all[2].set(Spot{});
  Access::track(registry);
  for (const int i : {0, 2, 0}) {
    all[i].get<Spot>().x += 1;
    nearby.nearest({0, 0}, 1);
  }
  const auto written = Access::take_changes(registry).pools.front().written;
  EXPECT_THAT(std::vector(written.begin(), written.end()), UnorderedElementsAre(1, 3));
}

TEST_F(NearbyTest, InsideAWritingPassShowsBirthsAndDeathsButNoLaterMoves) {
  const Entity first = registry.create(Spot{0, 0});
  const Entity second = registry.create(Spot{10, 0});
  registry.each([&](Entity entity, Spot& at) {
    log.push_back(testing::PrintToString(found_by(nearby.within({0, 0}, 1000))));
    at.x += 100;
    if (entity != first) return;
    registry.create(Spot{5, 0});
  });
  EXPECT_THAT(log, ElementsAre("{ (0, 1), (10, 2) }", "{ (0, 1), (5, 3), (10, 2) }"));
  second.destroy();
  EXPECT_EQ(found_by(nearby.within({0, 0}, 1000)), (Found{{5, 3}, {100, 1}}));
}

TEST_F(NearbyTest, InAParallelSystemShowsWhereAllWereWhenItBegan) {
  registry.set_threads(4);
  for (int i = 0; i < 300; ++i) registry.create(Spot{1.0 * i, 0}, Health{});
  ThreadMeeting meeting;
  // The first entities ask nothing, so the index catches up while several threads wait for it.
  systems.add_parallel("leave", [&](Spot& at, Health& health) {
    meeting.attend();
    if (at.x > 10) health.amount = static_cast<int>(nearby.within({at.x, 0}, 1).size());
    at.y = 50;
  });
  systems.run(registry);
  EXPECT_TRUE(meeting.was_shared());
  registry.each([](const Spot& at, const Health& health) {
    EXPECT_EQ(health.amount, at.x <= 10 ? 0 : at.x == 299 ? 2 : 3);
  });
  EXPECT_THAT(nearby.within({0, 0}, 49), IsEmpty());
}

TEST_F(NearbyTest, SeesALateWriteThroughAReferenceFromTheNextSystemOn) {
  Spot& at = registry.create(Spot{}).get<Spot>();
  nearby.within({at.x, at.y}, 1);
  at.x = 7;
  systems.add("ask", [&] { EXPECT_EQ(found_by(nearby.nearest({0, 0}, 1)), (Found{{7, 1}})); });
  systems.run(registry);
}

TEST(NearbyIndex, AnswersAWritingPassAlikeWhetherOrNotItWasUpToDate) {
  std::vector<std::vector<std::size_t>> counts(2);
  for (const bool asked_before : {false, true}) {
    Registry registry;
    const Nearby<Spot> nearby{registry, &Spot::x, &Spot::y};
    for (int i = 0; i < 200; ++i)
      i < 100 ? registry.create(Body{}) : registry.create(Body{}, Spot{});
    if (asked_before) nearby.nearest({0, 0}, 1);
    registry.each([&](const Body&, Spot* at) {
      if (at != nullptr) at->x = 50;
      counts[asked_before ? 1 : 0].push_back(nearby.within({0, 0}, 1).size());
    });
  }
  EXPECT_THAT(counts, testing::Each(testing::Each(100)));
}

TEST(NearbyIndex, CanBeKeptByAHookOrAComponentAlone) {
  auto registry = std::make_unique<Registry>();
  std::size_t found = 0;
  registry->on_create([&found, nearby = Nearby<Spot>{*registry, &Spot::x, &Spot::y}](Entity) {
    found = nearby.within({0, 0}, 1).size();
  });
  registry->global().set(Nearby<Body>{*registry, &Body::x, &Body::x});
  registry->create(Spot{});
  registry.reset();
  EXPECT_EQ(found, 1U);
}

TEST_F(NearbyTest, AnswersAGamesOwnThreads) {
  const Nearby<Spot, 3> solid{registry, &Spot::x, &Spot::y, &Spot::z};
  for (int i = 0; i < 500; ++i) registry.create(Spot{1.0 * i, 0});
  const auto ask = [&] {
    return nearby.within({0, 0}, 99).size() + solid.within({0, 0, 0}, 9).size();
  };
  auto other = std::async(std::launch::async, ask);
  EXPECT_EQ(ask(), 110U);
  EXPECT_EQ(other.get(), 110U);
}

TEST_F(NearbyTest, NamesWhatItCannotAnswer) {
  const double nan = std::nan("");
  EXPECT_THAT(error_of([&] { nearby.within({nan, 0}, 1); }), HasSubstr("centre"));
  EXPECT_THAT(error_of([&] { nearby.within({0, 0}, -1); }), HasSubstr("radius"));
  EXPECT_THAT(error_of([&] { nearby.nearest({0, 0}, 1, nan); }), HasSubstr("radius"));
  EXPECT_THAT(error_of([&] { nearby.in_box({0, 0}, {1, nan}); }), HasSubstr("corner"));
  nearby.within({0, 0}, 1);
  registry = Registry();
  EXPECT_THAT(error_of([&] { nearby.within({0, 0}, 1); }), HasSubstr("is gone"));
}

}  // namespace
}  // namespace tickwire::test
