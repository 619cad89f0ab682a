#include <atomic>
#include <csignal>
#include <numeric>
#include <tickwire/bots.hpp>

#include "games/purse_game.hpp"
#include "support/mock_peer.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Bots that play until a condition holds.
BotsOptions playing_until(std::size_t count, std::function<bool()> done) {
  return {.count = count,
          .duration = 200s,
          .command_rate = 100,
          .keep_going = [is_done = std::move(done)](auto) { return !is_done(); }};
}

TEST(Bots, EachCommandIsAppliedOnceAndInOrderWhileConnectionsAreCut) {
  constexpr int bots = 20;
  constexpr int turns = 40;
  PurseServer server;
  std::atomic<int> done = 0;
  BotsOptions options = playing_until(bots, [&] { return done == bots; });
  options.cut_every = 100ms;
  options.latency = 5ms;
  options.threads = 2;
  const BotsReport report = run_bots(purse_schema(), server.address(), options, [&](Bot& bot) {
    bot.on_turn([&bot, &done, turn = 0]() mutable {
      if (turn == turns) return;
      bot.send(Add{turn++});
      if (turn == turns) ++done;
    });
  });
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_EQ(report.connected, bots);
  EXPECT_GT(report.cuts, 0);
  EXPECT_EQ(report.sent, bots * turns);
  EXPECT_EQ(report.accepted, bots * turns);
  EXPECT_GE(report.command_latency_p50, 4.9ms);
  EXPECT_GE(report.command_latency_p99, report.command_latency_p50);

  std::vector<int> expected(turns);
  std::iota(expected.begin(), expected.end(), 0);
  const PurseServer::Seen& seen = server.stop();
  EXPECT_EQ(seen.added_by.size(), bots);
  for (const auto& [name, added] : seen.added_by) EXPECT_EQ(added, expected) << name;
}

TEST(Bots, ABehaviourHasItsOwnMirrorAndJoinDataAlsoInLockstep) {
  const PurseServer server{{.fast = true, .lockstep = true, .wait_for = 3}};
  std::map<std::size_t, int> coins;
  BotsOptions options = playing_until(3, [&] { return coins.size() == 3; });
  options.configure = [](std::size_t index, ClientOptions& client) {
    client.join = Stake{static_cast<int>(index) * 100};
  };
  const BotsReport report = run_bots(purse_schema(), server.address(), options, [&](Bot& bot) {
    bot.on_tick([&] {
      bot.send(Add{1});
      if (bot.acked() == 10) coins[bot.index()] = bot.entity()->get<Purse>().coins;
    });
  });
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_EQ(coins, (std::map<std::size_t, int>{{0, 10}, {1, 110}, {2, 210}}));
  EXPECT_EQ(report.sent, report.accepted);
}

TEST(Bots, ThoseThatSendOnEveryTickLeaveNothingUnanswered) {
  PurseServer server;
  int ticks = 0;
  const BotsReport report = run_bots(purse_schema(), server.address(),
                                     playing_until(10, [&] { return ticks > 200; }), [&](Bot& bot) {
                                       bot.on_tick([&] {
                                         bot.send(Add{1});
                                         ++ticks;
                                       });
                                     });
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_EQ(report.unanswered, 0);
  EXPECT_EQ(report.sent, server.stop().accepted);
}

TEST(Bots, ARestartIsReportedAsOne) {
  const ScratchFolder folder;
  PurseServer server{{.save = folder / "world"}};
  bool lost = false;
  BotsOptions options = playing_until(1, [&] { return lost; });
  options.configure = [](std::size_t, ClientOptions& client) { client.timeout = 3s; };
  std::future<void> stopping;
  const BotsReport report = run_bots(purse_schema(), server.address(), options, [&](Bot& bot) {
    bot.on_state([&](ClientState state) {
      lost = state != ClientState::connected;
      if (!lost) stopping = std::async(std::launch::async, [&] { server.stop(); });
    });
  });
  EXPECT_THAT(report.failures, ElementsAre(HasSubstr("was stopped, and has saved its room")));
}

TEST(Bots, TheEndOfTheGameIsNoFailure) {
  const PurseServer server;
  const BotsReport report = run_bots(purse_schema(), server.address(), {.duration = 200s},
                                     [](Bot& bot) { bot.send(Say{"bye"}); });
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_EQ(report.accepted, 1);
}

TEST(Bots, ARoomThatFailsIsAnUnexpectedDisconnect) {
  const PurseServer server;
  const BotsReport report =
      run_bots(purse_schema(), server.address(), {.duration = 200s},
               [](Bot& bot) { bot.on_turn([&] { bot.send(Say{"crash"}); }); });
  EXPECT_EQ(report.disconnects, 1);
  EXPECT_THAT(report.failures, ElementsAre(HasSubstr("the fuse blew")));
}

TEST(Bots, AnExceptionFromABehaviourEndsEveryThread) {
  const PurseServer server;
  const auto behaviour = [](Bot& bot) {
    if (bot.index() == 1) bot.on_turn([] { throw std::logic_error{"bad bot"}; });
  };
  EXPECT_THROW(run_bots(purse_schema(), server.address(),
                        {.count = 3, .duration = 1h, .threads = 3}, behaviour),
               std::logic_error);
}

TEST(Bots, OptionsOutOfRangeAreRefused) {
  const MockPeer peer{MockPeer::Manner::refuses};
  for (const BotsOptions& options : {BotsOptions{.count = 0}, BotsOptions{.duration = -1s},
                                     BotsOptions{.command_rate = -1}, BotsOptions{.threads = 0}}) {
    EXPECT_THROW(run_bots(peer.address(), options), Error);
  }
}

TEST(BotsSubcommand, ItsCountsAreTheServersAndItsIdsComeFromMirrors) {
  PurseServer server;
  const Finished bots =
      run(client({"bots", server.address(), "--count", "10", "--mirrors", "5", "--duration", "2",
                  "--command-rate", "100", "--ramp-up", "0.1", "--json"}));
  ASSERT_EQ(bots.status, 0) << bots.err;
  const Json report = Json::parse(bots.out);
  const PurseServer::Seen& seen = server.stop();
  EXPECT_EQ(report["connected"], 10);
  EXPECT_EQ(report["desyncs"], 0);
  EXPECT_EQ(report["disconnects"], 0);
  EXPECT_EQ(report["accepted"], seen.accepted);
  EXPECT_EQ(report["rejected"], seen.rejected);
  EXPECT_EQ(report["sent"], seen.accepted + seen.rejected);
  EXPECT_GT(seen.rejected, 0);
  EXPECT_GT(report["ticks_per_second"], 0);
  EXPECT_GT(report["bytes_per_client_tick"], 0);
  EXPECT_GT(report["command_latency_ms"]["p50"], 0);
  EXPECT_TRUE(seen.pointed_at.contains(EntityId{1}));
  for (const auto& [id, count] : seen.pointed_at)
    EXPECT_THAT(id.value(), testing::AllOf(testing::Ge(1), testing::Le(11)));
}

TEST(BotsSubcommand, ASeedDecidesTheCommands) {
  const auto first_commands = [](const char* seed) {
    PurseServer server;
    run(client(
        {"bots", server.address(), "--duration", "1", "--command-rate", "1000", "--seed", seed}));
    std::vector<int> added = server.stop().added_by.at("bot0");
    EXPECT_GE(added.size(), 10);
    added.resize(10);
    return added;
  };
  const std::vector<int> commands = first_commands("7");
  EXPECT_EQ(commands, first_commands("7"));
  EXPECT_NE(commands, first_commands("8"));
}

TEST(BotsSubcommand, FailsOnTooManyRejections) {
  const PurseServer server;
  EXPECT_TRUE(failed_with(run(client({"bots", server.address(), "--duration", "1", "--count", "4",
                                      "--command-rate", "500", "--max-rejected", "0"})),
                          1, "no withdrawals"));
}

TEST(BotsSubcommand, FailsOnADesync) {
  const MockPeer peer{MockPeer::Manner::stays, stream_that_disagrees()};
  const Finished bots = run(client({"bots", peer.address(), "--duration", "1", "--json"}));
  EXPECT_TRUE(failed_with(bots, 1, "desyncs: 1"));
  EXPECT_EQ(Json::parse(bots.out)["desyncs"], 1);
}

TEST(BotsSubcommand, CountsEachBotThatLosesItsServerOnce) {
  StockServer server{{"archery", "--wait-for", "4"}};
  Process bots{client({"bots", server.address, "--count", "3", "--duration", "200",
                       "--reconnect-for", "0.2", "--json"})};
  // The room starts once all are in, and it answers the bots before this one.
  EXPECT_EQ(run(client({"watch", server.address, "--ticks", "5"})).status, 0);
  server.process.signal(SIGKILL);
  const Finished finished = bots.wait();
  EXPECT_TRUE(failed_with(finished, 1, "unexpected disconnects: 3"));
  EXPECT_EQ(Json::parse(finished.out)["disconnects"], 3);
}

TEST(BotsSubcommand, RaisesItsLimitOnOpenFilesAndReportsOnCtrlC) {
  StockServer server{{"archery", "--wait-for", "101"}};
  const std::string script =
      R"(ulimit "$2" 40 && exec "$0" bots "$1" --count 100 --duration 200 --json)";
  EXPECT_TRUE(failed_with(run({"bash", "-c", script, TICKWIRE_CLIENT, server.address, "-n"}), 1,
                          "ulimit -n"));

  Process bots{{"bash", "-c", script, TICKWIRE_CLIENT, server.address, "-Sn"}};
  EXPECT_EQ(run(client({"watch", server.address, "--ticks", "2"})).status, 0);
  bots.signal(SIGINT);
  const Finished finished = bots.wait();
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(Json::parse(finished.out)["connected"], 100);
}

}  // namespace
}  // namespace tickwire::test
