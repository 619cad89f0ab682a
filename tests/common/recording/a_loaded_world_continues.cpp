#include <memory>
#include <thread>

#include <tickwire/detail/access.hpp>
#include <tickwire/systems.hpp>

#include "recording/save/save_file.hpp"
#include "save_fixture.hpp"

namespace saves {
namespace {

TEST_F(Saves, EveryPartComesBackAtFullPrecision) {
  const Entity kind = original[{"kind", 1}].set_named("hp", 10);
  const Entity ship = kind.instantiate(Body{0.123F, 2}, std::string(100, 's'));
  ship.add_tag({"eats", "fuel"})
      .add_relation("Orbits", kind)
      .set_link(kind, std::string{"rope"}, "tie");
  original.global().set(7);
  save_registry(original, schema, file);

  loaded["stale"].set(1);
  EXPECT_THAT(load_registry(loaded, schema, file).dropped, ElementsAre());
  detail::Access::check_invariants(loaded);
  EXPECT_EQ(loaded.size(), 2U);
  const Entity copy = loaded.get(ship.id());
  EXPECT_EQ(copy.get<Body>(), (Body{0.123F, 2}));
  EXPECT_EQ(copy.get<std::string>(), std::string(100, 's'));
  EXPECT_EQ(copy.get<const int>("hp"), 10);
  EXPECT_TRUE(copy.has_tag({"eats", "fuel"}));
  EXPECT_EQ(copy.get_link<std::string>(kind.id(), "tie"), "rope");
  EXPECT_THAT((loaded[{"kind", 1}].origins("Orbits")), ElementsAre(copy));
  EXPECT_THAT((loaded[{"kind", 1}].link_origins<std::string>("tie")), ElementsAre(copy));
  EXPECT_EQ(loaded.global().get<int>(), 7);
}

/// Runs a game whose every step depends on the order of iteration and on the ids of new entities.
std::vector<std::uint64_t> play(Registry& registry, int ticks) {
  std::vector<std::uint64_t> visits;
  const auto roll = [&](int sides) {
    int& state = registry.global().get<int>("dice");
    state = ((state * 75) + 74) % 65537;
    return state % sides;
  };
  Systems systems;
  systems.add("spawn", [&] {
    registry.create(Body{});
    registry.create(Body{}, roll(9));
  });
  systems.add("age", [&](Entity entity, Body& body, const int& speed) {
    visits.push_back(entity.id().value());
    body.x += static_cast<float>(speed) / 7;
    if (roll(10) == 0) entity.remove<int>();
  });
  systems.add("cull", [&](Entity entity, const Body&) {
    visits.push_back(entity.id().value());
    if (roll(12) == 0) entity.destroy();
  });
  for (int tick = 0; tick < ticks; ++tick) systems.run(registry);
  return visits;
}

TEST_F(Saves, ALoadedWorldContinuesExactlyAsTheOriginal) {
  original.global().set_named("dice", 1);
  play(original, 40);
  save_registry(original, schema, file);
  load_registry(loaded, schema, file);
  const std::vector<std::uint64_t> expected = play(original, 60);
  ASSERT_GT(expected.size(), 1000U);
  EXPECT_EQ(play(loaded, 60), expected);
  save_registry(original, schema, file);
  const std::string bytes = contents();
  save_registry(loaded, schema, file);
  EXPECT_EQ(contents(), bytes);
}

TEST_F(Saves, ACaptureIsEncodedElsewhereWhileTheWorldMovesOn) {
  const Entity entity = original.create(std::string{"before"});
  const detail::CapturedSave capture{original, schema, "the room"};
  std::string bytes;
  std::thread encoder{[&] { bytes = capture.encode(); }};
  entity.set(std::string{"after"});
  encoder.join();
  const detail::SaveFile reader{bytes, "memory"};
  EXPECT_EQ(reader.room(), "the room");
  reader.restore(loaded, schema);
  EXPECT_EQ(loaded.get(entity.id()).get<std::string>(), "before");
}

TEST_F(Saves, ATypeThatIsNotInTheSchemaFailsByNameUnlessItIsTransient) {
  const Entity entity = original.create(1, 2.0);
  entity.set_link(entity, std::make_unique<int>());
  EXPECT_THAT(save_error(), HasSubstr("the schema does not have double, std::unique_ptr<int"));
  EXPECT_FALSE(std::filesystem::exists(file));
  schema.transient<std::unique_ptr<int>>().component<double>("Glow").transient();
  save_registry(original, schema, file);
  load_registry(loaded, schema, file);
  EXPECT_EQ(loaded.get(entity.id()).components().size(), 1U);
}

struct Hull {
  int armor = 3;
  double position = 0;
};
BOOST_DESCRIBE_STRUCT(Hull, (), (armor, position))

TEST_F(Saves, OlderAndNewerVersionsOpenEachOthersAndSayWhatTheyDrop) {
  Schema newer{"pond"};
  newer.component<int>("int");
  newer.component<Hull>("Hull").formerly("Body").formerly(&Hull::position, "x");
  const EntityId id = original.create(Body{1.5F, 2}, std::string{"gone"}, 4);
  save_registry(original, schema, file);

  EXPECT_THAT(load_registry(loaded, newer, file).dropped,
              ElementsAre("component Text", "field Hull.mass"));
  EXPECT_EQ(loaded.get(id).get<Hull>().armor, 3);
  EXPECT_EQ(loaded.get(id).get<Hull>().position, 1.5);
  EXPECT_EQ(loaded.get(id).get<int>(), 4);

  save_registry(loaded, newer, file);
  EXPECT_THAT(load_registry(original, schema, file).dropped, ElementsAre("field Body.armor"));
  EXPECT_EQ(original.get(id).get<Body>(), (Body{1.5F, 0}));
}

TEST_F(Saves, AVariableThatTheSaveCannotKnowOfIsKept) {
  save_registry(original, schema, file);
  schema.transient<std::unique_ptr<int>>().component<Hull>("New");
  loaded.global().set(std::make_unique<int>(5), Hull{9}, 1);
  load_registry(loaded, schema, file);
  EXPECT_EQ(*loaded.global().get<std::unique_ptr<int>>(), 5);
  EXPECT_EQ(loaded.global().get<Hull>().armor, 9);
  EXPECT_FALSE(loaded.global().has<int>());
}

}  // namespace
}  // namespace saves
