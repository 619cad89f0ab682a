#include <swarm.hpp>

#include "games/witness.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(ReplayCommand, PrintsTheLinesThatEachWatcherPrintedLive) {
  const ScratchFolder folder;
  std::string script;
  for (int tick = 1; tick < 200; ++tick) {
    const std::string when = R"(, "tick": )" + std::to_string(tick) + "}\n";
    for (int i = tick == 50 ? 40 : 1; i > 0; --i) script += R"({"Move": {"x": 1, "y": 0.3})" + when;
    if (tick % 20 == 0) script += R"({"Shoot": {"angle": 0})" + when;
  }
  StockServer server({"arena", "--set", "round_seconds=3", "--fast", "--lockstep", "--wait-for",
                      "2", "--ticks", "240", "--record", folder / "room.rec"});
  Process spectator(client({"watch", server.address, "--json", "--record", folder / "seen.rec"}));
  const Finished ann =
      run(client({"watch", server.address, "--json", "--name", "ann", "--ticks", "999",
                  "--commands", folder.write("script", script), "--record", folder / "ann.rec"}));
  const Finished spectated = spectator.wait();
  ASSERT_EQ(server.process.wait().status, 0);
  ASSERT_EQ(lines_of(ann.out).size(), 240);
  for (const char* part : {"rejected", "Quiver", "RoundOver"}) {
    EXPECT_NE(ann.out.find(part), std::string::npos) << part;
  }

  const auto replayed = [&](const char* file, Words flags = {}) {
    flags.insert(flags.begin(), {"replay", folder / file, "--json"});
    return lines_of(run(client(flags)).out);
  };
  EXPECT_EQ(replayed("room.rec"), lines_of(spectated.out));
  EXPECT_EQ(replayed("seen.rec"), lines_of(spectated.out));
  EXPECT_EQ(replayed("room.rec", {"--as", "ann"}), lines_of(ann.out));
  EXPECT_EQ(replayed("ann.rec"), lines_of(ann.out));
  EXPECT_EQ(run(client({"diff", folder / "room.rec", folder / "seen.rec"})).status, 0);
}

class RecordingTools : public testing::Test {
 protected:
  std::vector<Json> replayed(Words flags) const {
    flags.insert(flags.begin(), {"replay", path_, "--json"});
    return json_lines(run(client(flags)).out);
  }

  ScratchFolder folder_;
  std::string path_ = quarry::record(folder_ / "room.rec", 90);
};

TEST_F(RecordingTools, AllLeavesNothingOutOfTheText) {
  EXPECT_THAT(run(client({"replay", path_})).out, HasSubstr("not shown"));
  const std::string all = run(client({"replay", path_, "--all"})).out;
  EXPECT_THAT(all, testing::Not(HasSubstr("not shown")));
  for (int tick = 1; tick <= 90; ++tick) {
    EXPECT_THAT(all, HasSubstr("tick " + std::to_string(tick) + " "));
  }
}

TEST_F(RecordingTools, StateAsAPlayerIsWhatReplayShowsIt) {
  const Json state = Json::parse(run(client({"state", path_, "--as", "ann", "--tick", "1"})).out);
  EXPECT_EQ(state.at("entities"), replayed({"--as", "ann"}).at(0).at("created"));
  EXPECT_NE(state, Json::parse(run(client({"state", path_, "--tick", "1"})).out));
  const StockServer server({"archery"});
  EXPECT_TRUE(failed_with(run(client({"state", server.address, "--as", "ann"})), 2, "a recording"));
}

TEST_F(RecordingTools, AServedOneCallsANamedClientASpectator) {
  Process server{{TICKWIRE_SERVER, "replay", path_, "--listen", "127.0.0.1:0"}};
  EXPECT_THAT(run(client({"watch", server.read_address(), "--name", "ann", "--ticks", "0"})).out,
              HasSubstr("as a spectator"));
}

TEST(ReplayCommand, ShowsWhatAHandlerThrew) {
  const ScratchFolder folder;
  Harness game{quarry::simulation(), {.record = folder / "room"}};
  game.room().on_join([](Player) { throw Error("no lamp"); });
  EXPECT_THROW(game.join("ann"), Error);
  game.stop();
  EXPECT_THAT(run(client({"replay", folder / "room", "--inputs", "--json"})).out,
              HasSubstr(R"("error": "no lamp")"));
}

TEST_F(RecordingTools, FromBeginsWithTheWholeStateAndToStops) {
  const std::vector<Json> all = replayed({});
  for (const int from : {0, 39, 40, 41}) {
    const std::vector<Json> lines = replayed({"--from", std::to_string(from), "--to", "45"});
    const Json state =
        Json::parse(run(client({"state", path_, "--tick", std::to_string(from)})).out);
    EXPECT_EQ(lines.at(0).at("created"), state.at("entities"));
    EXPECT_EQ(lines.at(0).value("events", Json()), all.at(from).value("events", Json()));
    EXPECT_TRUE(
        std::equal(lines.begin() + 1, lines.end(), all.begin() + from + 1, all.begin() + 46));
  }
  EXPECT_EQ(Json::parse(run(client({"state", path_})).out).at("tick"), 90);
  EXPECT_TRUE(failed_with(run(client({"replay", path_, "--from", "91"})), 1, "the last is 90"));
  EXPECT_TRUE(failed_with(run(client({"state", path_, "--tick", "91"})), 1, "the last is 90"));
  EXPECT_TRUE(failed_with(run(client({"replay", path_, "--from", "9", "--to", "8"})), 2, "--from"));
}

TEST_F(RecordingTools, OneEntityCanBeFollowed) {
  const std::vector<Json> lines = replayed({"--entity", "1"});
  EXPECT_EQ(lines.at(0).at("created").size(), 1);
  EXPECT_FALSE(lines.at(49).contains("changed"));
  EXPECT_EQ(lines.at(50).at("changed"),
            Json::parse(R"([{"id": 1, "components": {"Ore": {"grams": 6, "kind": "gold"}}}])"));
  EXPECT_TRUE(failed_with(run(client({"replay", path_, "--entity", "999"})), 0, "entity 999"));
}

TEST_F(RecordingTools, InputsSayWhatWasSentAndWhyItWasRejected) {
  path_ = folder_ / "failed.rec";
  {
    Harness harness(quarry::simulation({.fails_at = 3}), {.record = path_});
    TestClient& ann = harness.connect({.name = "ann", .join = quarry::Crew{1}});
    harness.connect({.name = "thief"});
    harness.connect({.name = "\x1b[2J"});
    harness.tick();
    ann.send(quarry::Dig{12});
    harness.room().post(quarry::Gift{7});
    harness.tick();
    ann.send(quarry::Dig{2});
    EXPECT_THROW(harness.tick(), Error);
  }
  const std::vector<Json> lines = replayed({"--inputs"});
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[1].at("inputs").at(0),
            Json::parse(R"({"player": 1, "name": "ann", "join": {"team": 1}})"));
  EXPECT_EQ(lines[1].at("inputs").at(1).at("rejected"), "no thieves");
  EXPECT_EQ(lines[2].at("inputs").back(), Json::parse(R"({"posted": {"Gift": {"grams": 7}}})"));
  EXPECT_EQ(lines[3].at("failed"), R"(tick 3: system "vault": the roof fell in)");
  EXPECT_EQ(lines[3].at("inputs").at(0).at("command"), Json::parse(R"({"Dig": {"depth": 2}})"));
  EXPECT_EQ(replayed({"--inputs", "--as", "ann"}).at(1).at("inputs"), Json::parse(R"([
      {"player": 1, "name": "ann", "sequence": 1, "command": {"Dig": {"depth": 12}},
       "rejected": "too deep"}])"));

  const std::string text = run(client({"replay", path_, "--inputs"})).out;
  EXPECT_THAT(text,
              HasSubstr(R"("ann" sent command 1, {"Dig": {"depth": 12}}; rejected: too deep)"));
  EXPECT_THAT(text, HasSubstr("the game failed: tick 3: "));
  EXPECT_THAT(text + run(client({"info", path_})).out, testing::Not(HasSubstr("\x1b")));
}

TEST_F(RecordingTools, PlayersOfOneNameAreToldApartByNumber) {
  path_ = folder_ / "twins.rec";
  {
    Harness harness(quarry::simulation(), {.record = path_});
    harness.join("ann");
    harness.join("ann");
  }
  EXPECT_TRUE(
      failed_with(run(client({"replay", path_, "--as", "ann"})), 1, R"(#1 "ann", #2 "ann")"));
  EXPECT_EQ(replayed({"--as", "2"}).at(0).at("tick"), 2);
  EXPECT_EQ(replayed({"--as", "#1"}).at(0).at("tick"), 1);
}

TEST_F(RecordingTools, InfoCountsTicksPlayersAndBytes) {
  const Json info = Json::parse(run(client({"info", path_, "--json"})).out);
  EXPECT_EQ(info.at("game"), "quarry");
  EXPECT_EQ(info.at("settings"), Json::parse(R"({"rocks": "16"})"));
  EXPECT_EQ(info.at("ticks"), 91);
  EXPECT_EQ(info.at("duration"), 22.5);
  EXPECT_EQ(info.at("keyframes"), 3);
  EXPECT_EQ(info.at("entities").at("first"), 17);
  EXPECT_EQ(info.at("bytes"), std::filesystem::file_size(path_));
  EXPECT_EQ(info.at("players").at(1).at("name"), "bob");
  EXPECT_EQ(info.at("players").at(0).at("commands"), replayed({"--as", "ann"}).back().at("acked"));
  const Json& bytes = info.at("bytes_by_component");
  EXPECT_GT(bytes.at("Spot"), bytes.at("Pouch"));
  EXPECT_GT(bytes.at("Pouch"), 0);
  EXPECT_LT(info.at("other_bytes").at("ids_and_framing"), 1'000'000);
  EXPECT_THAT(run(client({"schema", path_})).out, HasSubstr("message Spot"));
}

TEST_F(RecordingTools, DiffNamesTheFirstTickEntityAndField) {
  const auto diff = [&](const char* name, std::uint64_t ticks, const quarry::Rules& rules) {
    quarry::record(folder_ / name, ticks, rules);
    const Finished program = run(client({"diff", "room.rec", name}), {.folder = folder_.path()});
    return std::pair(program.status, lines_of(program.out));
  };
  using testing::Pair;
  EXPECT_THAT(diff("same.rec", 90, {.build = "2", .more_types = true}),
              Pair(0, ElementsAre("the state and the events are the same in 91 ticks")));
  EXPECT_THAT(
      diff("b.rec", 90, {.interest = 4}),
      Pair(1, ElementsAre(
                  R"(tick 25: entity 1 ("vault"): Ore.grams is 3 in room.rec and 4 in b.rec)")));
  EXPECT_THAT(diff("event.rec", 90, {.boast = 1}),
              Pair(1, ElementsAre(HasSubstr(": event 1 is "))));
  EXPECT_THAT(diff("input.rec", 90, {.deepest = 0}).second.back(),
              StartsWith("the inputs first differ"));
  EXPECT_THAT(diff("short.rec", 70, {}),
              Pair(1, ElementsAre(HasSubstr("same in 71 ticks that both have"),
                                  "tick 71 is the first that is only in room.rec")));
}

TEST_F(RecordingTools, ZstdAndStockPythonProtobufReadARecording) {
  const std::string protos = TICKWIRE_SOURCE_DIR "/proto";
  Words protoc{TICKWIRE_PYTHON_PROTOC, "-I", protos, "--python_out", folder_.path()};
  for (const auto& file : std::filesystem::directory_iterator(protos + "/tickwire/v1")) {
    protoc.push_back(file.path());
  }
  ASSERT_EQ(run(protoc).status, 0);
  Process python({TICKWIRE_PYTHON, TICKWIRE_SOURCE_DIR "/examples/python/list_commands.py"},
                 {.environment = {{"PYTHONPATH", folder_.path()}}});
  const Finished unpacked = run({"zstd", "-dc", path_});
  ASSERT_EQ(unpacked.status, 0);
  python.write(unpacked.out);
  const Finished listed = python.wait();

  Words expected;
  for (const Json& line : replayed({"--inputs"})) {
    for (const Json& input : line.value("inputs", Json::array())) {
      if (!input.contains("command")) continue;
      expected.push_back("tick " + line.at("tick").dump() + ": player " +
                         input.at("player").dump() +
                         ": Dig depth: " + input.at("command").at("Dig").at("depth").dump() +
                         (input.contains("rejected") ? " (too deep)" : ""));
    }
  }
  ASSERT_GT(expected.size(), 20);
  expected.emplace_back("quarry: ticks 0 to 90");
  EXPECT_EQ(lines_of(listed.out), expected) << listed.err;
}

TEST(SwarmRecording, TakesAtMostAByteForEachEntityAndTick) {
  constexpr std::uint64_t entities = 2000;
  constexpr std::uint64_t ticks = 599;  // The ticks that share one keyframe.
  const ScratchFolder folder;
  Server(swarm::simulation(), {.listen = "off",
                               .room = {.settings = {{"entities", std::to_string(entities)}},
                                        .last_tick = ticks,
                                        .fast = true,
                                        .record = folder / "swarm.rec"},
                               .log_level = "error"})
      .run();
  EXPECT_LE(std::filesystem::file_size(folder / "swarm.rec"), entities * ticks);
}

}  // namespace
}  // namespace tickwire::test
