#include <cmath>
#include <fstream>
#include <numbers>

#include "support/programs.hpp"

namespace tickwire::test {
namespace {

std::vector<Json> archery_scenes() {
  std::vector<Json> scenes;
  for (const std::string name : {"archery.json", "archery_more.json"}) {
    const Json file = Json::parse(std::ifstream{TICKWIRE_SOURCE_DIR "/tests/data/" + name});
    scenes.insert(scenes.end(), file.at("scenes").begin(), file.at("scenes").end());
  }
  return scenes;
}

Json as_state(const Json& scene) {
  Json entities = Json::array();
  const auto add = [&](const Json& thing, Json components) {
    components["Collider"] = {{"x", thing["x"]}, {"y", thing["y"]}, {"radius", thing["radius"]}};
    entities.push_back({{"uid", thing["id"]}, {"components", components}});
  };
  for (const Json& arrow : scene["arrows"]) {
    const double angle = arrow["angle"].get<double>() * std::numbers::pi / 180;
    const double speed = arrow["speed"];
    add(arrow,
        {{"Velocity", {{"speed_x", speed * std::cos(angle)}, {"speed_y", speed * std::sin(angle)}}},
         {"DamageOnContact",
          {{"damage", arrow["damage"]}, {"die_on_contact", arrow["die_on_contact"]}}}});
  }
  for (const Json& dummy : scene["dummies"]) {
    add(dummy, {{"Health", {{"max_amount", dummy["health"]}, {"amount", dummy["health"]}}}});
  }
  return {{"entities", entities}};
}

// What a client can see of a run: by tick and uid, a new health or "gone".
using ArcheryStory = std::map<int, std::map<std::string, Json>>;

ArcheryStory story_in(const std::vector<Json>& lines) {
  ArcheryStory story;
  PrintedWorld world;
  for (const Json& line : lines) {
    const auto entry = [&](const Json& id) -> Json& {
      return story[line["tick"]][world.entities.at(id).at("uid")];
    };
    for (const Json& id : line.value("removed", Json::array())) entry(id) = "gone";
    for (const Json& change : line.value("changed", Json::array())) {
      const Json& components = change.at("components");
      if (components.contains("Health")) entry(change["id"]) = components["Health"]["amount"];
    }
    world.apply(line);
  }
  return story;
}

ArcheryStory story_of(const Json& scene) {
  ArcheryStory story;
  for (const Json& event : scene["events"]) {
    for (const auto& [uid, health] : event["health"].items()) story[event["tick"]][uid] = health;
    for (const Json& uid : event["removed"]) story[event["tick"]][uid] = "gone";
  }
  return story;
}

void expect_snapshot(const PrintedWorld& world, const Json& snapshot) {
  ASSERT_EQ(world.entities.size(), snapshot["positions"].size());
  for (const auto& [id, entity] : world.entities) {
    const std::string uid = entity["uid"];
    const Json& components = entity["components"];
    EXPECT_NEAR(components["Collider"]["x"], snapshot["positions"].at(uid)[0], 1e-6);
    EXPECT_NEAR(components["Collider"]["y"], snapshot["positions"].at(uid)[1], 1e-6);
    if (snapshot["health"].contains(uid)) {
      EXPECT_EQ(components.at("Health")["amount"], snapshot["health"][uid]);
    }
  }
}

TEST(WatchedArchery, ArrowsAndTheDummyGoOnTheirTicks) {
  StockServer server{{"archery", "--fast", "--wait-for", "1", "--ticks", "400"}};
  const Finished watch = run(client({"watch", server.address, "--json"}));
  ASSERT_EQ(watch.status, 0) << watch.err;
  EXPECT_EQ(server.process.wait().status, 0);
  EXPECT_EQ(story_in(json_lines(watch.out)),
            (ArcheryStory{{145, {{"a0", "gone"}, {"d0", 150}}},
                          {193, {{"a1", "gone"}, {"d0", 100}}},
                          {263, {{"a2", "gone"}, {"d0", 50}}},
                          {289, {{"a3", "gone"}, {"d0", "gone"}}}}));
}

TEST(WatchedArchery, EverySceneOfTheOriginalPassesThroughBothEncodingsAndARecording) {
  const std::vector<Json> scenes = archery_scenes();
  ASSERT_EQ(scenes.size(), 4);
  for (const Json& scene : scenes) {
    SCOPED_TRACE(scene["name"]);
    const ScratchFolder folder;
    StockServer server{{"archery", "--fast", "--wait-for", "2", "--ticks", scene["ticks"].dump(),
                        "--scene", folder.write("scene.json", as_state(scene).dump()), "--record",
                        folder / "run.tickwire"}};
    Process plain{client({"watch", server.address, "--json", "--encoding", "plain"})};
    const Finished packed = run(client({"watch", server.address, "--json"}));
    ASSERT_EQ(packed.status, 0) << packed.err;
    EXPECT_TRUE(plain.wait().out == packed.out);
    ASSERT_EQ(server.process.wait().status, 0);
    EXPECT_TRUE(run(client({"replay", folder / "run.tickwire", "--json"})).out == packed.out);

    const std::vector<Json> lines = json_lines(packed.out);
    ASSERT_EQ(lines.size(), scene["ticks"].get<std::size_t>() + 1);
    EXPECT_EQ(story_in(lines), story_of(scene));
    PrintedWorld world;
    std::size_t applied = 0;
    for (const Json& snapshot : scene["snapshots"]) {
      while (applied <= snapshot["tick"]) world.apply(lines.at(applied++));
      expect_snapshot(world, snapshot);
    }
  }
}

TEST(WatchedArchery, APersonGetsTheStoryInAFewLines) {
  StockServer server{{"archery", "--fast", "--wait-for", "1", "--ticks", "400"}};
  const Finished watch = run(client({"watch", server.address}));
  EXPECT_EQ(watch.status, 0);
  EXPECT_THAT(watch.out, testing::StartsWith("archery at tcp://" + server.address));
  EXPECT_THAT(watch.out,
              testing::HasSubstr("tick 145    - a0 (#1) was destroyed\n"
                                 "tick 145    ~ d0 (#5) Health{max_amount: 200, amount: 150}\n"));
  EXPECT_THAT(watch.out, testing::HasSubstr("tick 289    - d0 (#5) was destroyed\n"));
  EXPECT_THAT(watch.out, testing::HasSubstr("Velocity{speed_x: -1.06066, speed_y: 1.06066}"));
  EXPECT_LT(lines_of(watch.out).size(), 25);
}

}  // namespace
}  // namespace tickwire::test
