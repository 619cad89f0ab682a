#include "games/ledger_game.hpp"

namespace ledger {
namespace {

TEST(TheHarness, ExplainsHowAMirrorDiffers) {
  Harness game{schema(), rules};
  auto& ann = game.join("ann", {.latency = 50ms});
  game.room().players().at(0).entity().set(Ledger{{42}});
  game.room().registry()["chest"];
  game.room().registry()["hidden"].set(visible_to());
  game.tick();
  testing::StringMatchResultListener explanation;
  EXPECT_FALSE(testing::ExplainMatchResult(InSync(), ann, &explanation));
  EXPECT_THAT(explanation.str(), AllOf(HasSubstr("settle()"), HasSubstr("Ledger"), HasSubstr("42"),
                                       HasSubstr("chest"), Not(HasSubstr("hidden"))));
  EXPECT_THAT(testing::PrintToString(ann), HasSubstr("ann"));
  game.settle();
  EXPECT_THAT(ann, InSync());
}

TEST(TheHarness, DelaysBothWaysByTheLatency) {
  Harness game{schema(), rules, {.tick_rate = 100}};
  auto& ann = game.join("ann", {.latency = 50ms});
  const std::uint64_t sent_at = game.room().tick();
  ann.send(Enter{1});
  ASSERT_TRUE(game.tick_until([&] { return ann.acked() == 1; }));
  EXPECT_EQ(ann.tick(), sent_at + 5);
  EXPECT_EQ(game.room().tick(), sent_at + 10);
  EXPECT_FALSE(game.tick_until([] { return false; }, 3));
  EXPECT_EQ(game.room().tick(), sent_at + 13);
}

TEST(TheHarness, LimitsBandwidth) {
  Harness game{schema(), rules};
  auto& ann = game.join("ann");
  ann.network().bytes_per_second = 6000;
  game.room().registry()["book"].set(Remark{std::string(6000, 'x')});
  game.tick(55);
  EXPECT_FALSE(ann.registry().find("book"));
  game.tick(10);
  EXPECT_TRUE(ann.registry().find("book"));
}

TEST(TheHarness, ShowsThatANumberBesideALargeContainerIsCheap) {
  Harness game{schema(), rules};
  const Entity book = game.room().registry().create(Remark{std::string(6000, 'x')});
  const TestClient& reader = game.spectate();
  game.tick();
  const std::size_t before = reader.received().size();
  book.get<Remark>().weight = 2;
  game.tick();
  EXPECT_THAT(reader, InSync());
  EXPECT_LT(reader.received().size() - before, 50);
}

TEST(TheHarness, GivesTheSameHistoryEveryTime) {
  const auto history = [] {
    Harness game{schema(), rules};
    auto& ann = game.join("ann", {.latency = 20ms, .jitter = 70ms});
    std::vector<std::uint64_t> seen;
    for (int i = 0; i < 100; ++i) {
      ann.send(Enter{i});
      if (i % 40 == 20) ann.drop();
      game.tick();
      seen.insert(seen.end(), {ann.tick(), ann.acked()});
    }
    return seen;
  };
  EXPECT_EQ(history(), history());
}

TEST(TheHarness, InLockstepACommandLandsOnTheNextTickWhateverTheLatency) {
  Harness game{schema(), rules, {.lockstep = true, .wait_for = 2}};
  game.room().on_command([&](Player, const Enter& enter) {
    EXPECT_EQ(game.room().tick(), static_cast<std::uint64_t>(enter.amount) + 1);
  });
  auto& ann = game.connect({.name = "ann"});
  auto& bob = game.connect({.name = "bob"}, {.latency = 60ms, .jitter = 50ms});
  for (TestClient* client : {&ann, &bob}) {
    client->on_tick([client] { client->send(Enter{static_cast<int>(client->tick())}); });
  }
  ASSERT_TRUE(game.tick_until([&] { return bob.tick() == 5; }));
  EXPECT_THAT(entries_of(bob), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(entries_of(ann), entries_of(bob));
}

}  // namespace
}  // namespace ledger
