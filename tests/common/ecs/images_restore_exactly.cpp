#include <functional>

#include "ecs_fixture.hpp"
#include "support/registry_cases.hpp"

namespace tickwire::test {
namespace {

using detail::Image;
using Images = RegistryTest;

TEST(RegistryConformance, AnswersAsTcodEcsDoes) {
  const CaseResults results = play_registry_cases();
  EXPECT_THAT(results.failures, IsEmpty());
  EXPECT_GT(results.checks, 0U);
  if (std::getenv("TICKWIRE_REGISTRY_CASES") == nullptr) {
    EXPECT_EQ(results.checks, 2119U);
  }
}

TEST(RegistryConformance, ThePlayerNoticesWrongAnswers) {
  const Registry empty;
  const auto start = [&](Registry&) {
    return CasePlayer{[&](Registry&) -> const Registry& { return empty; }, [](Registry&) {}};
  };
  const std::string path = TICKWIRE_SOURCE_DIR "/tests/data/registry_cases.jsonl";
  EXPECT_GT(play_registry_cases(start, path).failures.size(), 500U);
}

TEST_F(Images, KeepGenerationsTheFreeListAndIterationOrder) {
  const auto all = create_bodies(6);
  for (const int i : {3, 0, 4}) all[i].destroy();
  registry.create(Body{9});
  Access::create(registry, {7, EntityId::max_generation}).destroy();
  save_and_load_image(registry);
  std::vector<int> order;
  registry.each([&](const Body& body) { order.push_back(body.x); });
  EXPECT_THAT(order, ElementsAre(5, 1, 2, 9));
  EXPECT_EQ(registry.create().id(), EntityId(1, 1));
  EXPECT_EQ(registry.create().id(), EntityId(4, 1));
  EXPECT_EQ(registry.create().id(), EntityId(8, 0));
}

TEST_F(Images, LinksAreFoundByTargetAfterALoad) {
  registry["a"].set_link(registry["b"], std::string(40, 'x'), "note");
  save_and_load_image(registry);
  const Entity a = registry["a"];
  const Entity b = registry["b"];
  EXPECT_THAT(found(linked_to<std::string>(b, "note")), ElementsAre(a));
  EXPECT_THAT(found(linked_to<std::string>(a, "note")), IsEmpty());
  EXPECT_THAT(found(linked_from<std::string>(a, "note")), ElementsAre(b));
  EXPECT_EQ(a.get_link<std::string>(b, "note"), std::string(40, 'x'));
}

TEST_F(Images, ReplaceEverythingSilentlyAndMayLackPools) {
  Registry saved;
  saved.create_with_uid("kept", Body{}, Speed{});
  Image image = Access::capture(saved);
  image.pools.pop_back();
  for (const Entity e : create_bodies(5)) e.add_tag("old").set_relation("r", registry["old"]);
  registry.on_create([&](Entity) { log.emplace_back("create"); });
  registry.on_remove([&](Entity) { log.emplace_back("remove"); });
  Access::restore(registry, image);
  EXPECT_THAT(log, IsEmpty());
  EXPECT_THAT(found(all_of<Body>().none_of<Speed>()), ElementsAre(registry["kept"]));
  EXPECT_EQ(registry.size(), 1U);
  EXPECT_EQ(Access::key_count(registry), 1U);
}

TEST_F(Images, AnInconsistentOneIsRefusedAndChangesNothing) {
  const Entity a = registry.create_with_uid("a", Body{4}).add_tag("t");
  a.instantiate().set_link(a, 1);
  registry.create().destroy();
  const std::vector<std::pair<std::string, std::function<void(Image&)>>> damages{
      {"no global", [](Image& i) { i = {}; }},
      {"no global", [](Image& i) { i.free.push_back(0); }},
      {"out of range", [](Image& i) { i.generations[1] = ~0U; }},
      {"not usable", [](Image& i) { i.free.push_back(3); }},
      {"not usable", [](Image& i) { i.free.push_back(99); }},
      {"appears twice", [](Image& i) { i.uids.push_back({2, "a"}); }},
      {"index 1 twice", [](Image& i) { i.uids.push_back({1, "b"}); }},
      {"index 1 twice", [](Image& i) { i.pools[0].entities.push_back(1); }},
      {"appears twice", [](Image& i) { i.pools.push_back(i.pools[0]); }},
      {"no default", [](Image& i) { i.pools[0].type.construct = nullptr; }},
      {"no entity", [](Image& i) { i.tags[0].entities.push_back(3); }},
      {"is empty", [](Image& i) { i.tags[0].tag = {}; }},
      {"cycle", [](Image& i) { i.relations[0].pairs.emplace_back(1, 2); }},
      {"two IsA", [](Image& i) { i.relations[0].pairs.emplace_back(2, 0); }},
      {"no entity", [](Image& i) { i.links[0].pairs.emplace_back(1, ~0U); }},
      {"same entities", [](Image& i) { i.links[0].pairs.emplace_back(2, 1); }},
  };
  for (const auto& [cause, damage] : damages) {
    Image image = Access::capture(registry);
    damage(image);
    EXPECT_THAT(error_of([&] { Access::restore(registry, image); }), HasSubstr(cause));
    ASSERT_EQ(a.get<Body>().x, 4);
  }
}

}  // namespace
}  // namespace tickwire::test
