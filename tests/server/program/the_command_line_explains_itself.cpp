#include <filesystem>

#include "support/raw_client.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using ServerCommandLine = ServerProgramTest;

TEST_F(ServerCommandLine, PrintsOnlyItsAddressToStdout) {
  const Finished result = host({"archery", "--http", "off", "--ticks", "3"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, MatchesRegex("listening on tcp://127\\.0\\.0\\.1:[1-9][0-9]*\n"));
  EXPECT_THAT(result.err, HasSubstr("ended at tick 3"));
  const Finished quiet = host({"archery", "--listen", "off", "--ticks", "0", "--log-level", "off"});
  EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(ServerCommandLine, HelpListsTheSimulationsTheVariablesAndExamples) {
  const Finished help = host({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const char* part : {"archery", "orbits", "swarm", "TICKWIRE_TICK_RATE", "Examples:"}) {
    EXPECT_THAT(help.out, HasSubstr(part));
  }
}

TEST_F(ServerCommandLine, WrongUsageIsOneLineThatNamesTheCause) {
  const std::vector<std::pair<Words, Words>> cases{
      {{}, {"name a simulation", "archery"}},
      {{"archry"}, {"\"archry\"", "known: archery"}},
      {{"archery", "swarm"}, {"\"swarm\""}},
      {{"archery", "--tick-rte", "5"}, {"unknown flag \"--tick-rte\""}},
      {{"archery", "--tick-rate", "0"}, {"--tick-rate"}},
      {{"archery", "--tick-rate", "nan"}, {"--tick-rate"}},
      {{"archery", "--ticks", "-1"}, {"--ticks"}},
      {{"archery", "--seed", "1.5"}, {"--seed"}},
      {{"archery", "--listen", "7777"}, {"--listen"}},
      {{"archery", "--listen", "127.0.0.1:70000"}, {"--listen"}},
      {{"archery", "--http", "7778"}, {"--http"}},
      {{"archery", "--listen", "off", "--wait-for", "1"}, {"--wait-for"}},
      {{"archery", "--save", ""}, {"--save"}},
      {{"archery", "--save", "one", "--record", "./one"}, {"both the save and the recording"}},
      {{"swarm", "--set", "entities"}, {"NAME=VALUE"}},
      {{"swarm", "--set", "entitis=5"}, {"\"entitis\"", "known: entities, motion, view"}},
      {{"swarm", "--set", "entities=-5"}, {"\"entities\"", "\"-5\""}},
      {{"swarm", "--set", "motion=spin\n\x1b[2J"}, {"\"motion\"", "jitter"}},
  };
  for (const auto& [words, parts] : cases) {
    SCOPED_TRACE(testing::PrintToString(words));
    expect_refusal(host(words), 2, parts);
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(ServerCommandLine, APortInUseTouchesNoFile) {
  Process first = start({"archery"});
  const std::string address = first.read_address();
  folder.write("old", "precious");
  expect_refusal(
      host({"archery", "--listen", address, "--record", "old", "--overwrite", "--save", "new"}), 1,
      {address, "in use"});
  EXPECT_EQ(folder.read("old"), "precious");
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
}

TEST_F(ServerCommandLine, AVariableStandsInForAFlagAndTheFlagWins) {
  options.environment.insert(
      {{"TICKWIRE_TICKS", "7"}, {"TICKWIRE_FAST", "1"}, {"TICKWIRE_TICK_RATE", "0.001"}});
  EXPECT_THAT(host({"archery"}).err, HasSubstr("ended at tick 7:"));
  EXPECT_THAT(host({"archery", "--ticks", "9"}).err, HasSubstr("ended at tick 9:"));
  options.environment["TICKWIRE_TICKS"] = "soon";
  expect_refusal(host({"archery"}), 2, {"\"soon\""});
}

TEST_F(ServerCommandLine, AMissingKeyIsAFailureButNotForHelp) {
  options.environment["TICKWIRE_AUTH_KEY"] = "absent.key";
  EXPECT_EQ(host({"--help"}).status, 0);
  expect_refusal(host({"archery"}), 1, {"absent.key"});
}

TEST_F(ServerCommandLine, SettingsCanBeWrittenInEveryUsualWay) {
  const auto start_of = [&](Words words) {
    words.insert(words.end(), {"--wait-for", "1", "--ticks", "1"});
    Process server = start(words);
    RawClient client{server.read_address()};
    client.say_hello();
    client.read_to_end();
    return client.state();
  };
  const std::string expected = start_of({"swarm", "--set", "entities=3", "--set", "motion=still"});
  EXPECT_NE(start_of({"swarm", "--set", "entities=3"}), expected);
  EXPECT_EQ(start_of({"swarm", "--set", "entities=3", "motion=still"}), expected);
  EXPECT_EQ(start_of({"--set", "entities=3", "--set=motion=still", "swarm"}), expected);
  EXPECT_EQ(start_of({"--set", "entities=3", "motion=still", "swarm"}), expected);
  options.environment["TICKWIRE_SET"] = "entities=9 motion=still";
  EXPECT_EQ(start_of({"swarm", "--set", "entities=3"}), expected);
  EXPECT_EQ(start_of({"swarm", "--seed", "010"}), start_of({"swarm", "--seed", "10"}));
  EXPECT_NE(start_of({"swarm", "--seed", "random"}), start_of({"swarm", "--seed", "random"}));
  expect_refusal(host({"swarm", "--seed", "lucky"}), 2, {"\"lucky\"", "or random"});
}

TEST_F(ServerCommandLine, AProgramWithOneGameNeedsNeitherACommandNorAName) {
  options.environment["TICKWIRE_TICKS"] = "2";
  for (const Words& words : {Words{POND_SERVER}, Words{POND_SERVER, "--fast"},
                             Words{POND_SERVER, "run"}, Words{POND_SERVER, "run", "pond"}}) {
    const Finished result = run(words, options);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr("ended at tick 2:"));
  }
  EXPECT_THAT(run({POND_SERVER, "--help"}).out, HasSubstr("pond-server run"));
}

TEST_F(ServerCommandLine, AFastRunShowsProgressOnATerminalOnly) {
  Process piped = start({"archery", "--fast"});
  piped.read_address();
  options.terminal = true;
  const Process shown = start({"archery", "--fast"});
  shown.wait_for_log("\rticks: ");
  piped.signal(SIGTERM);
  EXPECT_THAT(piped.wait().err, Not(HasSubstr("ticks: ")));
}

}  // namespace
}  // namespace tickwire::test
