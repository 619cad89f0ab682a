#include <csignal>

#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

TEST(Watch, TicksCountsFromTheFirstLine) {
  StockServer server{{"archery", "--tick-rate", "500"}};
  for (const std::size_t ticks : {0U, 7U}) {
    const Finished watch =
        run(client({"watch", server.address, "--json", "--ticks", std::to_string(ticks)}));
    EXPECT_EQ(watch.status, 0);
    const std::vector<Json> lines = json_lines(watch.out);
    ASSERT_EQ(lines.size(), ticks + 1);
    EXPECT_EQ(lines.back()["tick"], lines.front()["tick"].get<std::size_t>() + ticks);
    EXPECT_FALSE(lines.back().contains("me"));
  }
}

TEST(Watch, ABusyWorldDoesNotFloodAPerson) {
  StockServer server{
      {"swarm", "--set", "entities=2000", "--fast", "--wait-for", "1", "--ticks", "120"}};
  const Finished watch = run(client({"watch", server.address}));
  EXPECT_EQ(watch.status, 0);
  EXPECT_THAT(watch.out, HasSubstr("not shown: 1970 arrivals"));
  EXPECT_LT(lines_of(watch.out).size(), 110);
}

TEST(Watch, AfterACrashTheNextLineIsTheDifferenceFromWhatWasPrinted) {
  const ScratchFolder folder;
  const std::string before = folder.write("before.json", R"({"tick": 50, "entities": [
    {"id": 1, "components": {"Health": {"amount": 1}}},
    {"id": 2, "components": {"Health": {"amount": 2}, "Velocity": {}}},
    {"id": 3, "components": {"Health": {"amount": 3}}},
    {"id": 4, "uid": "old"}]})");
  const std::string after = folder.write("after.json", R"({"tick": 20, "entities": [
    {"id": 1, "components": {"Health": {"amount": 1}}},
    {"id": 2, "components": {"Health": {"amount": 9}}},
    {"id": 4, "uid": "new"},
    {"id": 5, "components": {"Collider": {}}}]})");
  auto server =
      std::make_unique<StockServer>(Words{"archery", "--wait-for", "9", "--scene", before});
  const std::string address = server->address;
  Process watch{client({"watch", address, "--json", "--reconnect-for", "100"})};
  PrintedWorld world;
  world.apply(Json::parse(watch.read_line()));

  for (const Words& next :
       {Words{"archery", "--scene", after}, Words{"swarm", "--set", "entities=6"}}) {
    server->process.signal(SIGKILL);
    server->process.wait();
    Words arguments = next;
    arguments.insert(arguments.end(), {"--wait-for", "9"});
    server = std::make_unique<StockServer>(arguments, address);
    const Json line = Json::parse(watch.read_line());
    world.apply(line);
    EXPECT_EQ(world.entities, PrintedWorld::of_state(run(client({"state", address})).out).entities);
    if (next[0] != "archery") continue;
    EXPECT_EQ(line["rollback"]["from"], 50);
    EXPECT_EQ(line["removed"], Json({3, 4}));
    EXPECT_EQ(line["changed"].size(), 1);
    EXPECT_EQ(line["created"].size(), 2);
  }
}

TEST(State, OfATickEqualsTheSumOfTheLinesUpToIt) {
  StockServer server{
      {"swarm", "--set", "entities=1000", "--fast", "--wait-for", "2", "--ticks", "9"}};
  Process watch{client({"watch", server.address, "--json", "--ticks", "5"})};
  const Finished state = run(client({"state", server.address, "--tick", "5"}));
  ASSERT_EQ(state.status, 0) << state.err;
  EXPECT_EQ(Json::parse(state.out)["tick"], 5);
  PrintedWorld world;
  for (const Json& line : json_lines(watch.wait().out)) world.apply(line);
  EXPECT_GE(world.entities.size(), 1000);
  EXPECT_TRUE(world.entities == PrintedWorld::of_state(state.out).entities);
}

TEST(State, IsASceneThatGivesTheSameState) {
  const ScratchFolder folder;
  StockServer first{{"orbits", "--fast", "--wait-for", "1"}};
  const Finished state = run(client({"state", first.address, "--tick", "30"}));
  ASSERT_THAT(state.out, HasSubstr("relations"));
  StockServer second{
      {"orbits", "--wait-for", "9", "--scene", folder.write("scene.json", state.out)}};
  EXPECT_EQ(run(client({"state", second.address})).out, state.out);
}

TEST(State, SaysWhenATickHasPassedOrNeverComes) {
  const ScratchFolder folder;
  StockServer server{{"archery", "--fast", "--wait-for", "1", "--ticks", "60", "--scene",
                      folder.write("scene.json", R"({"tick": 50, "entities": []})")}};
  EXPECT_TRUE(failed_with(run(client({"state", server.address, "--tick", "99"})), 1,
                          "ended at tick 60, before tick 99"));
  StockServer later{{"archery", "--wait-for", "9", "--scene", folder / "scene.json"}};
  EXPECT_TRUE(
      failed_with(run(client({"state", later.address, "--tick", "49"})), 1, "tick 49 has passed"));
}

TEST(SchemaSubcommand, PrintsAFileThatProtocAccepts) {
  for (const char* game : {"archery", "orbits", "swarm"}) {
    const ScratchFolder folder;
    StockServer server{{game, "--wait-for", "9"}};
    const Finished schema = run(client({"schema", server.address}));
    EXPECT_THAT(schema.out, HasSubstr("\nmessage "));
    folder.write("game.proto", schema.out);
    const Finished protoc =
        run({TICKWIRE_PROTOC, "-ogame.pb", "game.proto"}, {.folder = folder.path()});
    EXPECT_EQ(protoc.status, 0) << protoc.err;
  }
}

TEST(PythonMirror, EqualsTheStateOfALiveServer) {
  for (Words game : {Words{"archery", "--ticks", "200"},
                     Words{"swarm", "--set", "entities=1000", "view=512", "--ticks", "8"}}) {
    const std::string last = game.back();
    game.insert(game.end(), {"--fast", "--wait-for", "2"});
    StockServer server{game};
    Process script{
        {"/usr/bin/python3", TICKWIRE_SOURCE_DIR "/examples/python/mirror.py", server.address}};
    script.read_line();
    const Finished state = run(client({"state", server.address, "--tick", last}));
    const Finished python = script.wait();
    ASSERT_EQ(python.status, 0) << python.err;

    const Json mirrored = Json::parse(lines_of(python.out).back());
    const PrintedWorld world = PrintedWorld::of_state(state.out);
    EXPECT_EQ(mirrored["tick"].dump(), last);
    ASSERT_EQ(mirrored["entities"].size(), world.entities.size());
    for (const auto& [id, entity] : world.entities) {
      const Json theirs = mirrored["entities"].at(std::to_string(id)).flatten();
      const Json ours = entity.at("components").flatten();
      ASSERT_EQ(theirs.size(), ours.size());
      for (const auto& [path, value] : ours.items()) {
        if (value.is_number()) {
          EXPECT_NEAR(theirs.at(path), value, 1e-9) << path;
        } else {
          EXPECT_EQ(theirs.at(path), value) << path;
        }
      }
    }
  }
}

}  // namespace
}  // namespace tickwire::test
