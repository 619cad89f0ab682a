#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <tickwire/bots.hpp>
#include <tickwire/server.hpp>
#include <tickwire/verify.hpp>

#include "duel/rules.hpp"
#include "duel/tactics.hpp"
#include "support/programs.hpp"
#include "support/running_server.hpp"

namespace duel {
namespace {

using namespace std::chrono_literals;

TEST(DuelOverTcp, BotsSendAnInputEachTickAndTheMatchVerifies) {
  const tickwire::test::ScratchFolder folder;
  tickwire::Server server{
      simulation(),
      {.listen = "127.0.0.1:0",
       .room = {.tick_rate = 20, .settings = {{"crates", "20"}}, .record = folder / "match"},
       .log_level = "error"}};
  auto running = std::async(std::launch::async, [&] { server.run(); });
  std::uint64_t ticks = 0;
  const tickwire::BotsReport report =
      tickwire::run_bots(schema(), server.address(),
                         {.count = 2,
                          .duration = 60s,
                          .latency = 60ms,
                          .keep_going = [&](auto) { return ticks < 120; }},
                         [&](tickwire::Bot& bot) {
                           bot.on_tick([&, tactics = std::make_shared<Tactics>(bot, bot.seed())] {
                             tactics->play();
                             ++ticks;
                           });
                         });
  server.stop();
  running.get();
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_GT(report.accepted, 40);
  EXPECT_GT(report.figures.render_delay.count(), 0);
  const tickwire::Verification result = tickwire::verify(simulation(), folder / "match");
  EXPECT_TRUE(result) << result;
}

TEST(DuelsBots, TakeTheStockFlagsOverTheirOwnDefaults) {
  using namespace tickwire::test;
  RunningServer server{simulation(), {.room = {.settings = {{"crates", "5"}}}}};
  const Finished bots = run({DUEL_BOTS, server->address(), "--duration", "0.5", "--json"});
  ASSERT_EQ(bots.status, 0) << bots.err;
  const Json report = Json::parse(bots.out);
  EXPECT_EQ(report["connected"], 2);
  EXPECT_GT(report["accepted"], 0);
  EXPECT_THAT(run({DUEL_BOTS, server->address(), "--duration", "0.2", "--count", "3"}).out,
              testing::HasSubstr("connected    3 of 3"));

  EXPECT_THAT(run({DUEL_BOTS, "--help"}).out, testing::HasSubstr("Plays duel"));
  EXPECT_TRUE(failed_with(run({DUEL_BOTS}), 2, "ADDRESS is required; see duel-bots --help"));
  EXPECT_TRUE(failed_with(run({DUEL_BOTS, server->address(), "4"}), 2, "unexpected argument"));
  EXPECT_TRUE(
      failed_with(run({DUEL_BOTS, server->address(), "--mirrors", "1"}), 2, "unknown flag"));
  EXPECT_TRUE(failed_with(run({DUEL_BOTS, server->address() + "/attic"}), 1, "attic"));
}

TEST(DuelsNetcode, IsFifteenLinesAtMost) {
  std::vector<std::string> netcode;
  for (const auto& file :
       std::filesystem::directory_iterator(TICKWIRE_SOURCE_DIR "/examples/duel")) {
    if (!file.path().string().ends_with("pp") || file.path().filename() == "test.cpp") continue;
    std::ifstream in(file.path());
    for (std::string line; std::getline(in, line);) {
      for (const char* word :
           {"each_tick", "predicted(", "History", "seen_by", "View", "is_in_reach", "restored",
            "replayed", "owned_by", "client.entity", "me && "}) {
        if (line.find(word) == std::string::npos) continue;
        netcode.push_back(line);
        break;
      }
    }
  }
  EXPECT_THAT(netcode, testing::SizeIs(testing::AllOf(testing::Gt(5), testing::Le(15))));
}

}  // namespace
}  // namespace duel
