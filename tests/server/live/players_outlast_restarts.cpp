#include <algorithm>
#include <deque>
#include <set>

#include "games/ledger_game.hpp"
#include "recording/file/recording_reader.hpp"
#include "recording/save/save_file.hpp"
#include "support/lossy_network.hpp"
#include "support/scratch_folder.hpp"

namespace ledger {
namespace {

class Restart : public testing::Test {
 protected:
  test::ScratchFolder folder;
  Harness game{schema(), rules, {.record = folder / "recording", .save = folder / "save"}};
  TestClient& ann = game.join("ann");
  Heard heard{ann};

  void restart_cleanly() {
    game.restart();
    await_return(game, ann);
  }
  void crash_and_restart() {
    game.crash();
    restart_cleanly();
  }
  void enter(int amount) {
    ann.send(Enter{amount});
    game.tick();
  }
};

TEST_F(Restart, ACleanOneLosesAndRepeatsNothing) {
  enter(1);
  ann.network().stalled = true;
  enter(2);
  enter(-3);
  ann.drop();
  ann.network().stalled = false;
  ann.send(Enter{4});
  const auto player = ann.player();
  restart_cleanly();
  game.tick();
  EXPECT_THAT(entries_of(ann), ElementsAre(1, 2, 4));
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(3, "no debts")));
  EXPECT_EQ(ann.player(), player);
  EXPECT_THAT(heard.rollbacks, IsEmpty());
  EXPECT_THAT(heard.removed, IsEmpty());
  EXPECT_THAT(ann, InSync());
}

TEST_F(Restart, KeepsTeamsAndLetsAbsentPlayersExpire) {
  auto& bob = game.connect({.name = "bob", .outlast_restarts = false});
  game.room().players().at(0).sees(Team{3});
  game.room().registry()["plan"].set(visible_to(Team{3}));
  game.tick();
  restart_cleanly();
  EXPECT_THAT(bob, ClosedWith(CloseCode::restarting));
  EXPECT_TRUE(ann.registry().find("plan"));
  EXPECT_EQ(game.room().players().size(), 2);
  game.room().set_grace_period(20);
  game.tick(21);
  EXPECT_EQ(game.room().players().size(), 1);
  EXPECT_EQ(game.join("cy").player(), PlayerId{3});
}

TEST_F(Restart, ACrashIsReportedWithTheLostCommandsAndNoneIsResent) {
  enter(1);
  const std::uint64_t saved_tick = game.room().tick();
  restart_cleanly();
  game.room().registry()["unsaved"];
  enter(2);
  game.tick(50);
  const std::uint64_t last_seen = ann.tick();
  ann.send(Enter{3});
  crash_and_restart();

  ASSERT_EQ(heard.rollbacks.size(), 1);
  EXPECT_EQ(heard.rollbacks[0].from_tick, last_seen);
  EXPECT_EQ(heard.rollbacks[0].to_tick, ann.tick());
  EXPECT_THAT(ann.tick(), AllOf(testing::Gt(saved_tick), testing::Lt(last_seen)));
  EXPECT_THAT(heard.rollbacks[0].lost_commands, ElementsAre(2, 3));
  EXPECT_EQ(ann.acked(), 3);
  EXPECT_FALSE(ann.registry().find("unsaved"));
  enter(4);
  EXPECT_THAT(entries_of(ann), ElementsAre(1, 4));
  EXPECT_THAT(ann, InSync());

  crash_and_restart();
  ASSERT_EQ(heard.rollbacks.size(), 2);
  EXPECT_THAT(heard.rollbacks[1].lost_commands, ElementsAre(4));
  EXPECT_THAT(entries_of(ann), ElementsAre(1));
}

TEST_F(Restart, APlayerThatTheSaveLacksJoinsAfresh) {
  restart_cleanly();
  auto& bob = game.join("bob");
  const Heard by_bob{bob};
  bob.send(Enter{1});
  game.tick();
  crash_and_restart();
  await_return(game, bob);
  ASSERT_EQ(by_bob.rollbacks.size(), 1);
  EXPECT_THAT(by_bob.rollbacks[0].lost_commands, ElementsAre(1));
  bob.send(Enter{2});
  game.tick();
  EXPECT_THAT(entries_of(bob), ElementsAre(2));
}

TEST_F(Restart, NoFileHoldsAPlayersSecret) {
  // A Credentials message in its ServerMessage: two tags, each with its length.
  const std::size_t at = ann.received().find("\x24\x22\x22\x0a\x20");
  ASSERT_NE(at, std::string::npos);
  const std::string secret = ann.received().substr(at + 5, 32);
  game.stop();
  detail::RecordingReader recording(folder / "recording");
  std::string records = recording.preamble();
  while (const auto entry = recording.next()) records += entry->records;
  EXPECT_THAT(records, AllOf(HasSubstr("ann"), Not(HasSubstr(secret))));
  EXPECT_THAT(detail::SaveFile(folder.read("save"), "save").room(),
              AllOf(HasSubstr("ann"), Not(HasSubstr(secret))));
}

class ExactlyOnce : public testing::TestWithParam<std::uint64_t> {
 protected:
  struct Sender {
    explicit Sender(TestClient& joined) : client(joined), heard(joined) {}
    TestClient& client;
    Heard heard;
    std::vector<int> amounts;
  };

  void play(bool crashes) {
    for (int i = 0; i < 3; ++i) senders.emplace_back(game.join("player"));
    for (int tick = 0; tick < 500; ++tick) {
      for (Sender& sender : senders) take_turn(sender);
      if (random.chance(0.008)) {
        if (crashes && random.chance(0.6)) game.crash();
        game.restart();
      }
      game.tick();
    }
    for (Sender& sender : senders) sender.client.network() = {};
    ASSERT_TRUE(game.tick_until([&] {
      return std::ranges::all_of(senders, [&](const Sender& sender) {
        return sender.client.acked() == sender.amounts.size() &&
               sender.client.differences().empty();
      });
    }));
    for (const Sender& sender : senders) check(sender, crashes);
  }

 private:
  void take_turn(Sender& sender) {
    while (random.chance(0.25)) {
      const int number = static_cast<int>(sender.amounts.size()) + 1;
      sender.amounts.push_back(random.chance(0.2) ? -number : number);
      sender.client.send(Enter{sender.amounts.back()});
    }
    if (random.chance(0.02)) sender.client.drop();
    if (!random.chance(0.06)) return;
    sender.client.network() = {.latency = 1ms * random.integer(0, 80),
                               .jitter = 1ms * random.integer(0, 40),
                               .largest_piece = random.integer<std::size_t>(0, 3) * 40,
                               .stalled = random.chance(0.15),
                               .offline = random.chance(0.1)};
    Network& network = sender.client.network();
    if (random.chance(0.4)) network = tickwire::test::with_packet_faults(network, random);
  }

  static void check(const Sender& sender, bool crashes) {
    std::multiset<std::uint64_t> lost;
    for (const Rollback& rollback : sender.heard.rollbacks) {
      lost.insert(rollback.lost_commands.begin(), rollback.lost_commands.end());
    }
    EXPECT_TRUE(crashes || sender.heard.rollbacks.empty());
    std::multiset<std::uint64_t> rejected;
    for (const auto& rejection : sender.heard.rejections) rejected.insert(rejection.first);
    std::vector<int> kept;
    for (std::uint64_t number = 1; number <= sender.amounts.size(); ++number) {
      const int amount = sender.amounts[number - 1];
      EXPECT_LE(lost.count(number), 1) << number;
      if (lost.contains(number)) continue;
      EXPECT_EQ(rejected.count(number), amount < 0 ? 1 : 0) << number;
      if (amount > 0) kept.push_back(amount);
    }
    EXPECT_EQ(entries_of(sender.client), kept);
  }

  Random random{GetParam()};
  test::ScratchFolder folder;
  Harness game{schema(), rules, {.save = folder / "save", .limits = {.queued_bytes = 1000}}};
  std::deque<Sender> senders;
};

TEST_P(ExactlyOnce, HoldsUnderDropsStallsLatencyAndCleanRestarts) { play(false); }
TEST_P(ExactlyOnce, OrElseACrashReportsTheCommandLost) { play(true); }
INSTANTIATE_TEST_SUITE_P(Seeds, ExactlyOnce, testing::Range<std::uint64_t>(0, 6));

}  // namespace
}  // namespace ledger
