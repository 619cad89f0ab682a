#include "games/purse_game.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RoomOptions in_lockstep() { return {.fast = true, .lockstep = true, .wait_for = 1}; }

Words player_of(const PurseServer& server, const std::string& commands, const Words& more = {}) {
  Words words =
      client({"watch", server.address(), "--json", "--name", "ann", "--commands", commands});
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Finished play_file(const std::string& text, const Words& more = {}) {
  const ScratchFolder folder;
  const PurseServer server{in_lockstep()};
  return run(player_of(server, folder.write("moves.jsonl", text), more));
}

constexpr const char* clean_script = R"({"Add": {"coins": 1}}
{"Add": {"coins": 2}}
{"Add": {"coins": -1}, "tick": 5}
{"Say": {"text": "a // b /* NaN # \" c"}}
{"Add": {"coins": 4}, "tick": 9}
)";

TEST(Commands, AreAppliedOnTheTickAfterTheOneThatTheyWaitFor) {
  const Finished watch = play_file(clean_script);
  ASSERT_EQ(watch.status, 0) << watch.err;
  std::vector<int> acked;
  const std::vector<Json> lines = json_lines(watch.out);
  for (const Json& line : lines) {
    EXPECT_EQ(line.at("me"), 2);
    acked.push_back(line.at("acked"));
  }
  ASSERT_EQ(lines.front()["tick"], 1);
  ASSERT_THAT(acked, ElementsAre(0, 2, 2, 2, 2, 4, 4, 4, 4, 5));
  EXPECT_EQ(lines[5]["rejected"], Json::parse(R"([{"sequence": 3, "reason": "no withdrawals"}])"));
  EXPECT_EQ(lines[5]["events"][0]["Said"]["text"], "a // b /* NaN # \" c");
  EXPECT_EQ(lines[9]["changed"][0]["components"]["Purse"]["coins"], 7);
}

TEST(Commands, AFileAsPeopleSaveItPlaysTheSame) {
  const Finished watch = play_file(
      "\xEF\xBB\xBF// the opening\r\n{\"Add\": {\"coins\": 1.0,},},\r\n\r\n \t\r\n"
      "{\"Add\": {\"coins\": 2}} # two\r\n/* not now:\r\n{\"Add\": {\"coins\": 100}}\r\n*/\r\n"
      "{\"tick\": 5.0, /* no */ \"Add\": {\"coins\": -1}}\r\n"
      R"({"Say": {"text": "a // b /* NaN # \" c"}})"
      "\r\n{\"Add\": {\"coins\": 4}, \"tick\": 9}");
  EXPECT_EQ(watch.status, 0) << watch.err;
  EXPECT_EQ(watch.out, play_file(clean_script).out);
}

TEST(Commands, InLockstepASlowPipePlaysTheSameAsAFile) {
  const PurseServer server{in_lockstep()};
  Process watch{player_of(server, "-")};
  watch.read_line();
  // Each line is held up halfway for as long as another client takes to come and go.
  for (const std::string& line : lines_of(clean_script)) {
    watch.write(line.substr(0, 9));
    EXPECT_EQ(run(client({"schema", server.address()})).status, 0);
    watch.write(line.substr(9) + '\n');
  }
  EXPECT_EQ(watch.wait().out, play_file(clean_script).out);
}

TEST(Commands, InLockstepADriverCanAnswerEachTickAfterReadingIt) {
  RoomOptions room = in_lockstep();
  room.last_tick = 20;
  const PurseServer server{room};
  Process watch{player_of(server, "-", {"--join", R"({"coins": 1})"})};
  PrintedWorld world;
  for (int tick = 1; tick <= 20; ++tick) {
    const Json line = Json::parse(watch.read_line());
    world.apply(line);
    const int coins = world.entities.at(line["me"])["components"]["Purse"]["coins"];
    ASSERT_EQ(line["tick"], tick);
    ASSERT_EQ(coins, 1 << (tick - 1));
    if (tick == 20) break;
    watch.write(Json{{"Add", {{"coins", coins}}}}.dump() + '\n' + Json{{"tick", tick + 1}}.dump() +
                '\n');
  }
  // It ends with the game, though its input is still open.
  EXPECT_ANY_THROW(watch.read_line());
  EXPECT_EQ(watch.wait().status, 0);
}

TEST(Commands, ALongFileIsAppliedOnceAndInOrderByAServerThatRunsFreely) {
  const ScratchFolder folder;
  PurseServer server;
  std::string script;
  std::vector<int> expected;
  for (int coins = 0; coins < 3000; ++coins) {
    script += R"({"Add": {"coins": )" + std::to_string(expected.emplace_back(coins)) + "}}\n";
  }
  const Finished watch = run(player_of(server, folder.write("moves", script)));
  EXPECT_EQ(watch.status, 0) << watch.err;
  EXPECT_EQ(json_lines(watch.out).back()["acked"], 3000);
  EXPECT_EQ(server.stop().added_by.at("ann"), expected);
}

TEST(Commands, TicksOutlastsTheInput) {
  EXPECT_EQ(json_lines(play_file(R"({"Add": {}})", {"--ticks", "30"}).out).size(), 31);
}

TEST(Commands, CanNameAnEntityByItsUid) {
  const ScratchFolder folder;
  PurseServer server;
  EXPECT_EQ(run(player_of(server, folder.write("moves", R"({"Point": {"at": "bank"}})"))).status,
            0);
  EXPECT_THAT(server.stop().pointed_at, ElementsAre(testing::Pair(EntityId{1}, 1)));
}

TEST(Commands, ALineThatIsNoCommandIsNamedAndPassedOver) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"Ad": {}})", "unknown command \"Ad\" (known: Add, Point, Say)"},
      {R"({"Add": {"cions": 1}})", "cions"},
      {R"({"Add": {"coins": 1.5}})", "coins"},
      {R"({"Add": {"coins": 1})", ""},
      {R"({"Add": {}, "Say": {}})", "several"},
      {R"({"Add": {}, "tick": -1})", "tick"},
      {R"({"Point": {"at": "\u001b[2J"}})", "uid"},
      {"{}", "neither"},
      {"[1]", "expected a command"}};
  for (const auto& [line, cause] : mistakes) {
    const Finished watch = play_file("\n" + line + "\n" + R"({"Add": {"coins": 1}})");
    EXPECT_TRUE(failed_with(watch, 1, "moves.jsonl: line 2: "));
    EXPECT_THAT(watch.err, HasSubstr(cause));
    EXPECT_THAT(watch.err, testing::Not(HasSubstr("\x1b")));
    EXPECT_EQ(json_lines(watch.out).back()["acked"], 1) << line;
  }
}

TEST(Commands, ANumberThatIsNotFiniteIsLeftForTheServerToReject) {
  const Finished watch = play_file(R"({"Add": {"weight": "NaN"}}
    {"Add": {"weight": NaN}}
    {"Add": {"weight": -Infinity}})");
  EXPECT_EQ(watch.status, 0) << watch.err;
  const Json last = json_lines(watch.out).back();
  EXPECT_EQ(last["rejected"].size(), 3);
  EXPECT_FALSE(last.contains("changed"));
}

TEST(Commands, InputThatCannotBeReadIsRefused) {
  const ScratchFolder folder;
  const PurseServer server;
  EXPECT_TRUE(failed_with(run(player_of(server, folder / "missing")), 1, "missing: No such file"));
  EXPECT_TRUE(failed_with(run(player_of(server, folder.path())), 1, "is a folder"));
  EXPECT_TRUE(failed_with(run(player_of(server, "/dev/zero")), 1, "line 1 is longer than 1 MiB"));
  EXPECT_TRUE(failed_with(play_file("/* never closed\n{}"), 1, "inside a comment"));
}

TEST(JoinFlag, IsRefusedByTheFieldAtFault) {
  EXPECT_TRUE(failed_with(play_file("", {"--join", R"({"cions": 1})"}), 1, "cions"));
  StockServer server{{"archery"}};
  EXPECT_TRUE(failed_with(run(client({"watch", server.address, "--name", "ann", "--join", "{}"})),
                          1, "takes no join data"));
}

TEST(Watch, ShowsAPersonEventsAndRejectionsAsHarmlessText) {
  const ScratchFolder folder;
  const PurseServer server{in_lockstep()};
  const Finished watch = run(client({"watch", server.address(), "--name", "a\x1b[2Jn", "--commands",
                                     folder.write("moves", R"({"Say": {"text": "\u001b[2J\u202e"}}
                                                              {"Add": {"coins": -1}})")}));
  EXPECT_THAT(watch.out, HasSubstr(R"(! Said{text: "\u001b[2J\u202e"})"));
  EXPECT_THAT(watch.out, HasSubstr("command 2 was rejected: no withdrawals"));
  EXPECT_THAT(watch.out, testing::Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace tickwire::test
