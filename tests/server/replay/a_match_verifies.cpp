#include <arena.hpp>

#include "games/witness.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Verify : public testing::Test {
 protected:
  Verification against(const quarry::Rules& rules, const VerifyOptions& options = {}) const {
    return verify(quarry::simulation(rules), folder_ / "room.rec", options);
  }
  void record(std::uint64_t last_tick, const quarry::Rules& rules = {}) const {
    quarry::record(folder_ / "room.rec", last_tick, rules);
  }
  // Ann digs once, on tick 2, while Bob looks on.
  void record_one_dig(int depth) const {
    Harness harness(quarry::simulation(), {.record = folder_ / "room.rec"});
    TestClient& ann = harness.connect({.name = "ann", .join = quarry::Crew{1}});
    harness.connect({.name = "bob", .join = quarry::Crew{2}});
    harness.tick();
    ann.send(quarry::Dig{depth});
    harness.tick(5);
  }

  ScratchFolder folder_;
};

TEST_F(Verify, AnArenaMatchWithBotsThatJoinDropAndResumeIsClean) {
  const std::string path = folder_ / "arena.rec";
  {
    Harness harness(arena::simulation(),
                    {.settings = {{"round_seconds", "4"}, {"rounds", "2"}}, .record = path});
    Random random(7);
    std::vector<TestClient*> bots;
    for (int tick = 0; tick < 480; ++tick) {
      if (tick % 40 == 0 && tick < 200) {
        bots.push_back(&harness.connect({.name = "bot " + std::to_string(tick)},
                                        {.latency = std::chrono::milliseconds(tick / 4)}));
      }
      if (tick % 50 == 49) bots[random.integer<std::size_t>(0, bots.size() - 1)]->drop();
      if (tick == 300) bots.front()->leave();
      for (TestClient* bot : bots) {
        bot->send(arena::Move{1.0 * random.integer(-1, 1), 1.0 * random.integer(-1, 1)});
        if (tick % 100 == 20) bot->send(arena::Shoot{std::nan("")});
        if (tick % 10 == 0) bot->send(arena::Shoot{1.0 * random.integer(0, 6)});
      }
      harness.tick();
    }
  }
  const Verification result = verify(arena::simulation(), path);
  EXPECT_TRUE(result) << result;
  EXPECT_EQ(result.tick, 480);

  const std::string inputs = run(client({"replay", path, "--inputs", "--json"})).out;
  for (const char* part : {"\"dropped\"", "\"resumed\"", "\"left\"", "\"rejected\": \"command"}) {
    EXPECT_NE(inputs.find(part), std::string::npos) << part;
  }
  const Finished program = run({TICKWIRE_SERVER, "verify", path});
  EXPECT_EQ(program.status, 0);
  EXPECT_EQ(program.out, "ticks 0 to 480 are as recorded\n");
}

TEST_F(Verify, AnArenaWithOneConstantChangedFailsWhereItFirstMatters) {
  // In the stock arena, a player starts with three.
  const auto with_start = [](int health) {
    Simulation game = arena::simulation();
    game.set_up = [stock = game.set_up, health](Room& room) {
      stock(room);
      room.on_join(
          [health](Player player) { player.entity().get<arena::Archer>().health = health; });
    };
    game.schema.build("health " + std::to_string(health));
    return game;
  };
  const std::string path = folder_ / "arena.rec";
  Harness harness(with_start(4), {.record = path});
  harness.tick(41);
  const EntityId archer = harness.join("ann").entity().value().id();
  harness.tick(10);
  harness.stop();

  const Finished program = run({TICKWIRE_SERVER, "verify", path});
  EXPECT_EQ(program.status, 1);
  EXPECT_THAT(lines_of(program.out),
              ElementsAre(StartsWith("the build is different: \"health 4\" made the recording"),
                          "tick 42: entity " + std::to_string(archer.value()) +
                              ": Archer.health is 4 in the recording and 3 in this run"));
  EXPECT_TRUE(verify(with_start(4), path));
}

TEST_F(Verify, NamesTheFirstTickEntityAndField) {
  record(90);
  EXPECT_TRUE(against({})) << against({});
  const Verification result = against({.interest = 4});
  EXPECT_EQ(result.tick, 25);
  EXPECT_THAT(
      result.differences,
      ElementsAre(R"(entity 1 ("vault"): Ore.grams is 3 in the recording and 4 in this run)"));
  EXPECT_TRUE(against({.interest = 4}, {.to = 24}));
}

TEST_F(Verify, AnotherBuildWithOtherTypesIsToldAndCanStillAgree) {
  record(60);
  const Verification result = against({.build = "1.1", .more_types = true});
  EXPECT_TRUE(result) << result;
  EXPECT_THAT(
      result.notes,
      ElementsAre(R"(the build is different: "1.0" made the recording, and this is "1.1")"));
  EXPECT_EQ(against({.interest = 4, .more_types = true}).tick, 25);
}

TEST_F(Verify, NamesAnInputWhoseOutcomeChanged) {
  record_one_dig(10);
  const Verification result = against({.deepest = 10});
  EXPECT_EQ(result.tick, 2);
  EXPECT_EQ(result.differences.at(0),
            R"(player 1 "ann" sent command 1, {"Dig": {"depth": 10}}: it is rejected with )"
            R"("too deep" in the recording and accepted in this run)");
}

TEST_F(Verify, NamesAnEventThatChangedOrWentToSomeoneElse) {
  record_one_dig(5);
  EXPECT_THAT(against({.boast = 1}).differences,
              ElementsAre(R"(event 1 is {"Struck": {"grams": 5}} in the recording and )"
                          R"({"Struck": {"grams": 6}} in this run)"));
  EXPECT_THAT(against({.boasts_to_all = true}).differences,
              ElementsAre(R"(player 2 "bob" is sent event 1 only in this run)"));
}

TEST_F(Verify, NamesASecretThatNowLeaks) {
  record(30, {.vault_hides_at = 12});
  const Verification result = against({});
  EXPECT_EQ(result.tick, 12);
  EXPECT_THAT(result.differences, ElementsAre(R"(player 2 "bob" sees entity 1 only in this run)"));
}

TEST_F(Verify, RunsTheTickThatThrewWithItsInputs) {
  EXPECT_THROW(record(30, {.fails_at = 17}), Error);
  const Verification same = against({.fails_at = 17}, {.save = folder_ / "before.save"});
  EXPECT_TRUE(same) << same;
  EXPECT_THAT(same.notes, ElementsAre(StartsWith("saved tick 16"),
                                      "the game fails as it did in the recording: tick 17: "
                                      R"(system "vault": the roof fell in)"));
  EXPECT_THAT(against({}).differences, ElementsAre(testing::EndsWith("this run does not fail")));
  const Verification sooner = against({.fails_at = 9}, {.save = folder_ / "never.save"});
  EXPECT_EQ(sooner.tick, 9);
  EXPECT_THAT(sooner.differences, ElementsAre(StartsWith("only this run fails")));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "never.save"));
}

TEST_F(Verify, ComparesHowTheGameFinished) {
  record(30, {.finishes_at = 20});
  EXPECT_TRUE(against({.finishes_at = 20}));
  EXPECT_THAT(
      against({.finishes_at = 20, .result = "gave up"}).differences,
      ElementsAre(R"(the game's result is "dug out" in the recording and "gave up" in this run)"));
  EXPECT_THAT(against({}).differences, ElementsAre(HasSubstr("and absent in this run")));
  EXPECT_THAT(against({.finishes_at = 10}).differences, ElementsAre(HasSubstr("has finished")));
}

TEST_F(Verify, AnyTickCanBeHadAsASaveThatRunsAndVerifies) {
  record(60);
  const std::string save = folder_ / "tick.save";
  ASSERT_TRUE(against({}, {.to = 45, .save = save}));
  EXPECT_THAT(error_of([&] { return against({}, {.save = save}); }), HasSubstr("the file exists"));
  EXPECT_THAT(
      error_of([&] { return against({}, {.save = folder_ / "room.rec", .overwrite = true}); }),
      HasSubstr("both the save and the recording"));

  Harness harness(quarry::simulation(), {.record = folder_ / "resumed.rec", .save = save});
  EXPECT_EQ(harness.room().players().size(), 2);
  TestClient& spectator = harness.spectate();
  EXPECT_EQ(spectator.tick(), 45);
  EXPECT_EQ(facts_of(spectator.registry()), play_through(folder_ / "room.rec").at(45).facts);
  quarry::play(harness, {&harness.join("cy")}, 1, 20);
  harness.stop();
  const Verification resumed = verify(quarry::simulation(), folder_ / "resumed.rec");
  EXPECT_TRUE(resumed) << resumed;
  EXPECT_EQ(resumed.first_tick, 45);
}

TEST_F(Verify, TheSceneAndTheSettingsComeFromTheRecording) {
  const std::string scene = folder_.write("scene.json", R"({"tick": 4294967290, "entities": [
      {"uid": "a", "components": {"Collider": {"radius": 1}, "Velocity": {"speed_x": 2}}}]})");
  const std::vector<Words> runs{
      {"archery", "--scene", scene, "--ticks", "4294967300"},
      {"swarm", "--set", "entities=30", "motion=steer", "--seed", "9", "--ticks", "20"}};
  for (Words words : runs) {
    words.insert(words.begin(), {TICKWIRE_SERVER, "run"});
    words.insert(words.end(), {"--listen", "off", "--http", "off", "--fast", "--overwrite",
                               "--record", folder_ / "a.rec"});
    ASSERT_EQ(run(words).status, 0);
    std::filesystem::remove(scene);
    const Finished verified = run({TICKWIRE_SERVER, "verify", folder_ / "a.rec"});
    EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
  }
}

TEST_F(Verify, RefusesWhatItCannotRun) {
  record(60);
  const std::string path = folder_ / "room.rec";
  EXPECT_THAT(error_of([&] { return verify(arena::simulation(), path); }),
              HasSubstr(R"(a recording of the game "quarry", not of "arena")"));
  EXPECT_TRUE(failed_with(run({TICKWIRE_SERVER, "verify", path}), 1, "that game's own server"));
  EXPECT_THAT(error_of([&] { return against({}, {.to = 61}); }), HasSubstr("there is no tick 61"));
  EXPECT_THAT(
      error_of([&] { return verify(quarry::simulation(), damage_tick(folder_, "room.rec", 9)); }),
      HasSubstr("it is damaged after tick"));

  Harness harness(quarry::simulation());
  TestClient& spectator = harness.connect({.record = folder_ / "seen.rec"});
  harness.tick(3);
  spectator.leave();
  EXPECT_THAT(error_of([&] { return verify(quarry::simulation(), folder_ / "seen.rec"); }),
              HasSubstr("a client made this recording"));
}

}  // namespace
}  // namespace tickwire::test
