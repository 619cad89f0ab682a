// The code of docs/guides/ecs.md.
#include <gmock/gmock.h>

#include <tickwire/ecs.hpp>

namespace manual::ecs {
namespace {

struct Body {
  float x, y;
};
struct Speed {
  float x, y;
};

void swim(const Speed& v, Body& b) {
  b.x += v.x;
  b.y += v.y;
}

int main() {
  tickwire::Registry registry;
  const tickwire::Entity fish = registry.create(Body{0, 0}, Speed{1, 0});
  tickwire::Systems systems;
  systems.add<swim>("swim").run(registry);
  return fish.get<Body>().x == 1 ? 0 : 1;
}

struct Health {
  int amount;
};
struct Dead {};

std::vector<tickwire::EntityId> redrawn;
void redraw(tickwire::Entity entity) { redrawn.push_back(entity); }

TEST(TheEcsGuide, AFishSwimsAndATurretSinksWithItsShip) {
  EXPECT_EQ(main(), 0);
  tickwire::Registry registry;
  const tickwire::Entity ship = registry.create_with_uid("ship").add_tag("friendly");
  const tickwire::Entity turret = registry.create().set_relation("ChildOf", ship);
  registry.cascade("ChildOf");
  ship.destroy();  // and the turret with it
  EXPECT_FALSE(turret.alive());
}

TEST(TheEcsGuide, AGruntFollowsItsPrefabAndAChiefDoesNot) {
  tickwire::Registry registry;
  const tickwire::Entity goblin = registry.create(Health{30});
  const tickwire::Entity grunt = goblin.instantiate(Body{0, 0});  // reads a Health of 30
  const tickwire::Entity chief = goblin.instantiate(Health{90});  // has its own
  registry.on_change<Health>([](tickwire::Entity e, const Health*, const Health*) { redraw(e); },
                             tickwire::HookScope::inherited);
  redrawn.clear();
  goblin.set(Health{31});
  EXPECT_EQ(std::pair(grunt.get<const Health>().amount, chief.get<Health>().amount),
            std::pair(31, 90));
  EXPECT_THAT(redrawn, testing::UnorderedElementsAre(goblin.id(), grunt.id()));
  EXPECT_THROW(grunt.get<Health>(), tickwire::Error);
}

TEST(TheEcsGuide, TheWoundedAreMarkedFoundAndHealed) {
  tickwire::Registry registry;
  registry.on_change<Health>([](tickwire::Entity e, const Health* before, const Health* after) {
    if (before && after && after->amount < before->amount) e.add_tag("bleeding");
  });
  const tickwire::Entity patient = registry.create(Health{9});
  const tickwire::Entity medic = registry.create(Health{9}, Body{0, 0}, Speed{5, 0});
  medic.add_relation("heals", patient);
  patient.set(Health{5});
  const auto wounded = tickwire::all_of<Health>(tickwire::has_tag("bleeding")).none_of<Dead>();
  const auto medics = tickwire::related_to("heals", wounded);
  registry.query(medics).each([](Body& body) { body.x += 1; });
  tickwire::Systems systems;
  systems
      .add<swim>("swim", "physics")                          // in a phase
      .add("heal", [](Health& h) { ++h.amount; }, wounded);  // only for this query's entities
  systems.disable_phase("physics");
  systems.run(registry);
  EXPECT_EQ(
      std::tuple(patient.get<Health>().amount, medic.get<Health>().amount, medic.get<Body>().x),
      std::tuple(6, 9, 1));
}

}  // namespace
}  // namespace manual::ecs
