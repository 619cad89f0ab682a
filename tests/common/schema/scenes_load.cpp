#include <tickwire/detail/access.hpp>
#include <tickwire/registry.hpp>

#include "sample_types.hpp"
#include "schema/json/scene.hpp"

namespace samples {
namespace {

class Scenes : public testing::Test {
 protected:
  Scenes() {
    schema.component<Point>("Point").precision(0.5).transient();
    schema.component<Numbers>("Numbers").server_only();
    schema.component<std::vector<Numbers>>("Squad");
    schema.component<int>("int");
  }

  std::uint64_t load(std::string_view text) {
    return load_scene_text(text, "scene.json", schema, registry);
  }

  std::string entities_error(const std::string& entities) {
    registry = Registry{};
    return error_of([&] { load(R"({"entities": [)" + entities + "]}"); });
  }

  Schema schema{"test"};
  Registry registry;
};

TEST_F(Scenes, EveryPartLoads) {
  EXPECT_EQ(load(R"({"tick": "9007199254740993", "entities": [
    {"uid": "ship", "tags": ["fast", ["eats", "fuel"]],
     "components": {"Numbers": {"target": "moon"}, "int:hp": 10, "int:[\"slot\", 1]": 2},
     "relations": [{"tag": "LandedOn", "target": 1}, {"tag": "IsA", "target": ["kind", 3]},
                   {"component": "Point", "target": "moon", "value": {"y": 2}}]},
    {"id": 1, "uid": "moon", "components": {"Point": {"x": 0.3}}},
    {"id": 8589934599, "uid": ["kind", 3]},
    {"id": 4294967296, "components": {"int": 5}}]})"),
            9007199254740993U);
  ASSERT_EQ(registry.size(), 3U);
  const Entity ship = registry["ship"];
  const Entity moon = registry["moon"];
  EXPECT_EQ(moon.id(), EntityId{1});
  EXPECT_EQ(moon.get<Point>(), (Point{0.3F, 0}));
  EXPECT_EQ(ship.get<Numbers>(), Numbers{.target = moon});
  EXPECT_EQ(ship.get<int>("hp"), 10);
  EXPECT_EQ(ship.get<int>({"slot", 1}), 2);
  EXPECT_THAT(ship.tags(), ElementsAre(Key{"fast"}, Key("eats", "fuel")));
  EXPECT_TRUE(ship.has_relation("LandedOn", moon));
  EXPECT_EQ(ship.target(is_a)->id(), EntityId(7, 2));
  EXPECT_EQ(ship.get_link<Point>(moon), (Point{0, 2}));
  EXPECT_EQ(registry.global().get<int>(), 5);
}

TEST_F(Scenes, AnIdInAValueThatNamesNothingNeverComesToLife) {
  schema.component<std::map<EntityId, int>>("Threats");
  load(R"({"entities": [
    {"id": 1, "components": {"Numbers": {"target": 2}, "Squad": [{"target": 8589934595}],
                             "Threats": {"4": 1}},
     "relations": [{"component": "Numbers", "target": 1, "value": {"target": 9}}]},
    {"id": 6, "components": {"Numbers": {"target": 1}}},
    {"uid": "added by hand"}]})");
  const std::array dead{EntityId(2), EntityId(3, 2), EntityId(4), EntityId(9)};
  for (int round = 0; round < 5; ++round) {
    std::vector<Entity> made;
    made.reserve(12);
    for (int i = 0; i < 12; ++i) made.push_back(registry.create());
    for (const EntityId id : dead) EXPECT_FALSE(registry.find(id)) << id;
    for (const Entity entity : made) entity.destroy();
  }
  Access::check_invariants(registry);
}

TEST_F(Scenes, WithoutIdsAnEntitysNumberIsItsPlace) {
  load(R"({"entities": [{"components": {"Numbers": {"target": 2}}}, {"uid": "second"},
                        {"components": {"Numbers": {"target": 4}}}]})");
  EXPECT_EQ(registry["second"].id(), EntityId(2));
  EXPECT_NE(registry.create().id(), EntityId(4));
}

TEST_F(Scenes, AnIdThatIsYetToComeIsRefused) {
  EXPECT_THAT(entities_error(R"({"id": 1, "components": {"Numbers": {"target": 4294967297}}})"),
              HasSubstr("names entity 4294967297, which would come to life after entity 1"));
}

TEST_F(Scenes, AFieldThatIsLeftOutHasTheStructsDefaultAtAnyDepth) {
  load(R"({"entities": [{"components": {"Squad": [{"flag": false}]}}]})");
  EXPECT_THAT(registry.get(EntityId{1}).get<std::vector<Numbers>>(),
              ElementsAre(Numbers{.flag = false}));
}

TEST_F(Scenes, LoadAsPeopleSaveThem) {
  EXPECT_EQ(load("\xEF\xBB\xBF{\r\n// The start.\r\n\"tick\": 3.0,\r\n"
                 "\"entities\": [{\"components\": {\"int\": 50.0,},},],\r\n}\r\n"),
            3U);
  EXPECT_EQ(registry.get(EntityId{1}).get<int>(), 50);
}

TEST_F(Scenes, AddToWhatTheGameSetUp) {
  const Entity boss = registry["boss"].set(Point{1, 1});
  load(R"({"entities": [{"uid": "boss", "components": {"int": 4}}]})");
  EXPECT_TRUE(boss.has<Point>() && boss.has<int>());
}

TEST_F(Scenes, HooksSeeTheWholeScene) {
  std::vector<int> seen;
  registry.on_create([&](Entity) { seen.push_back(registry["last"].get<int>()); });
  load(R"({"entities": [{}, {"uid": "last", "components": {"int": 4}}]})");
  EXPECT_THAT(seen, ElementsAre(4, 4));
}

TEST_F(Scenes, AnErrorNamesTheFileAndTheEntity) {
  EXPECT_EQ(
      entities_error(R"({"uid": "a0", "components": {"Pont": {}}})"),
      R"(scene.json: entity "a0": unknown component "Pont" (known: Numbers, Point, Squad, int))");
  EXPECT_EQ(
      entities_error(R"({"id": 4, "components": {"Numbers": {"target": "x"}}})"),
      R"(scene.json: entity 4: component "Numbers": field "target": no entity has the uid "x")");
  EXPECT_THAT(entities_error(R"({}, {"tag": []})"), HasSubstr(R"(entities[1]: unknown key "tag")"));
  EXPECT_THAT(entities_error("5"), HasSubstr("entities[0]: expected an object, got 5"));
  EXPECT_THAT(entities_error(R"({"id": 2}, {"id": 2})"), HasSubstr("has its id"));
  EXPECT_THAT(entities_error(R"({"uid": "a"}, {"uid": "a"})"), HasSubstr("has its uid"));
  EXPECT_THAT(entities_error(R"({"id": 0})"), HasSubstr("ids begin at 1"));
  EXPECT_THAT(entities_error(R"({"id": 4000000000})"),
              HasSubstr("scene.json: entity 4000000000: "));
  EXPECT_THAT(entities_error(R"({"relations": [{"tag": "a", "target": 9}]})"),
              HasSubstr("no entity has the id 9"));
  EXPECT_THAT(entities_error(R"({"relations": [{"target": 1}]})"), HasSubstr(R"(either a "tag")"));
  EXPECT_THAT(entities_error(R"({"id": 1, "relations": [{"tag": "IsA", "target": 1}]})"),
              HasSubstr(R"(scene.json: entity 1: "relations": )"));
}

TEST_F(Scenes, AnErrorNamesTheFileAndTheLine) {
  EXPECT_THAT(entities_error("{},\n{]"), HasSubstr("scene.json: line 2: invalid JSON"));
  EXPECT_THAT(entities_error("{]"), HasSubstr("scene.json: line 1: invalid JSON"));
  EXPECT_EQ(error_of([&] { load_scene("missing.json", schema, registry); }),
            "missing.json: cannot read it: No such file or directory");
  EXPECT_EQ(error_of([&] { load_scene(".", schema, registry); }),
            ".: cannot read it: Is a directory");
}

}  // namespace
}  // namespace samples
