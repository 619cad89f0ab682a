#include <set>

#include "games/ledger_game.hpp"

namespace ledger {
namespace {

class Events : public testing::Test {
 protected:
  Harness game{schema(), rules, {.limits = {.queued_bytes = 256}}};
  Room& room = game.room();
  TestClient& ann = game.join("ann");
  TestClient& bob = game.join("bob");
  Heard by_ann{ann};
  Heard by_bob{bob};
  Heard by_spectator{game.spectate()};
};

TEST_F(Events, ReachTheirAudienceOnceAndInOrder) {
  const Player player = room.players().at(0);
  player.sees(Team{1});
  room.send(Notice{1});
  room.send(Notice{2}, visible_to(Team{1}));
  room.send(Notice{3}, visible_to(*bob.player()));
  player.send(Notice{4});
  room.send(Notice{5}, visible_to(Team{1}, player, *bob.player()));
  room.send(Notice{6}, visible_to(Team{2}));
  game.tick(3);
  EXPECT_THAT(by_ann.notices, ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(by_bob.notices, ElementsAre(1, 3, 5));
  EXPECT_THAT(by_spectator.notices, ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Events, OfAnEntityGoToThoseWhoSeeItEvenAsItIsDestroyed) {
  const Entity chest = room.registry().create(visible_to(*ann.player()));
  room.send(Notice{1}, chest);
  game.tick();
  room.send(Notice{2}, chest);
  chest.set(visible_to(*bob.player()));
  game.tick();
  chest.destroy();
  room.send(Notice{3}, chest);
  game.tick();
  EXPECT_THAT(by_ann.notices, ElementsAre(1));
  EXPECT_THAT(by_bob.notices, ElementsAre(2, 3));
}

TEST_F(Events, OfAnEntityThatLivesForLessThanATickReachItsAudience) {
  const Entity spark = room.registry().create(visible_to(*ann.player()));
  room.send(Notice{1}, spark);
  spark.destroy();
  game.tick();
  EXPECT_THAT(by_ann.notices, ElementsAre(1));
  EXPECT_THAT(by_bob.notices, IsEmpty());
}

TEST_F(Events, ComeAfterTheirTicksStateAndHooks) {
  std::vector<std::string> order;
  ann.on_tick([&] { order.emplace_back("tick"); });
  ann.on_event([&](const Notice&) { order.push_back(ann.registry()["chest"].get<Remark>().text); });
  ann.on_create([&](ConstEntity) { order.emplace_back("create"); });
  room.send(Notice{1});
  room.registry()["chest"].set(Remark{"event"});
  game.tick();
  EXPECT_THAT(order, ElementsAre("create", "event", "tick"));
}

TEST_F(Events, SentOnJoiningComeWithTheFirstTick) {
  room.on_join([](Player player) { player.send(Notice{1}); });
  const Heard by_newcomer{game.connect({.name = "cy"})};
  game.tick(2);
  EXPECT_THAT(by_newcomer.notices, ElementsAre(1));
}

TEST_F(Events, EachArrivesOrItsTickIsReportedLost) {
  const std::uint64_t first = room.tick() + 1;
  room.systems().add("announce", [](Room& r) { r.send(Notice{static_cast<int>(r.tick())}); });
  game.tick(5);
  ann.network().stalled = true;
  game.tick(100);
  ann.network().stalled = false;
  game.tick(20);
  go_offline(ann);
  game.tick(20);
  await_return(game, ann);

  EXPECT_EQ(by_ann.skips.size(), 2);
  std::multiset<std::uint64_t> ticks(by_ann.notices.begin(), by_ann.notices.end());
  for (auto [tick, last] : by_ann.skips) {
    for (; tick <= last; ++tick) ticks.insert(tick);
  }
  for (auto tick = first; tick <= room.tick(); ++tick) EXPECT_EQ(ticks.count(tick), 1) << tick;
  EXPECT_EQ(ticks.size(), by_bob.notices.size());
  EXPECT_THAT(by_bob.skips, IsEmpty());
}

TEST_F(Events, SentBetweenTicksReachANewSpectatorOnce) {
  room.send(Notice{1});
  const Heard by_newcomer{game.connect()};
  game.tick(2);
  EXPECT_THAT(by_newcomer.notices, ElementsAre(1));
}

TEST_F(Events, OfAnUndeclaredTypeThrow) {
  EXPECT_THAT([&] { room.send(Enter{}); }, ThrowsMessage<Error>(HasSubstr("Enter")));
  EXPECT_THAT([&] { ann.on_event([](const Enter&) {}); }, ThrowsMessage<Error>(HasSubstr("Enter")));
}

}  // namespace
}  // namespace ledger
