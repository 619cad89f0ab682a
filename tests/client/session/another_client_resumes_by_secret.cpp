#include "games/ledger_game.hpp"
#include "support/scratch_folder.hpp"

namespace ledger {
namespace {

std::string play_and_disconnect(Harness& game) {
  auto& first = game.join("ann");
  for (const int amount : {1, -2, 3}) first.send(Enter{amount});
  game.tick();
  first.disconnect();
  game.tick();
  return first.secret();
}

TEST(Secret, ResumesThePlayerWithNumbersFromOne) {
  Harness game{schema(), rules};
  const std::string secret = play_and_disconnect(game);
  EXPECT_FALSE(game.room().players().at(0).connected());

  auto& second = game.connect({.name = "ann", .secret = secret});
  const Heard heard{second};
  EXPECT_EQ(second.send(Enter{4}), 1);
  EXPECT_EQ(second.send(Enter{-5}), 2);
  ASSERT_TRUE(game.tick_until([&] { return second.state() == ClientState::connected; }));
  EXPECT_EQ(second.acked(), 0);
  EXPECT_EQ(second.send(Enter{6}), 3);
  game.tick();
  EXPECT_EQ(second.acked(), second.sent());
  EXPECT_EQ(second.player(), PlayerId{1});
  EXPECT_EQ(second.secret(), secret);
  EXPECT_THAT(entries_of(second), ElementsAre(1, 3, 4, 6));
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(2, "no debts")));
}

TEST(Secret, ARollbackListsOnlyTheNewClientsCommands) {
  const test::ScratchFolder folder;
  Harness game{schema(), rules, {.save = folder / "save"}};
  auto& first = game.join("ann");
  game.restart();
  await_return(game, first);
  first.send(Enter{1});
  game.tick();
  first.disconnect();

  auto& second = game.connect({.name = "ann", .secret = first.secret()});
  const Heard heard{second};
  second.send(Enter{2});
  ASSERT_TRUE(game.tick_until([&] { return second.acked() == 1; }));
  game.crash();
  game.restart();
  ASSERT_TRUE(game.tick_until([&] { return !heard.rollbacks.empty(); }));
  EXPECT_THAT(heard.rollbacks[0].lost_commands, ElementsAre(1));
  second.send(Enter{3});
  ASSERT_TRUE(game.tick_until([&] { return second.acked() == 2; }));
  EXPECT_THAT(entries_of(second), ElementsAre(3));
}

TEST(Secret, AnEarlierHolderThatComesBackSendsTheCommandsThatItHeld) {
  Harness game{schema(), rules};
  auto& first = game.join("ann");
  const Heard heard{first};
  first.send(Enter{1});
  game.tick();
  go_offline(first);
  ASSERT_TRUE(game.tick_until([&] { return first.state() == ClientState::reconnecting; }));
  first.send(Enter{4});
  auto& second = game.connect({.name = "ann", .secret = first.secret()});
  for (const int amount : {2, -1, 3}) second.send(Enter{amount});
  ASSERT_TRUE(game.tick_until([&] { return second.acked() == 3; }));

  await_return(game, first);
  EXPECT_EQ(first.send(Enter{-5}), 3);
  ASSERT_TRUE(game.tick_until([&] { return first.acked() == 3; }));
  EXPECT_THAT(entries_of(first), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(3, "no debts")));
  EXPECT_THAT(second, ClosedWith(CloseCode::replaced));
}

TEST(Secret, OneThatHasExpiredJoinsAfreshAndAWrongOneThrows) {
  Harness game{schema(), rules};
  game.room().set_grace_period(2);
  const std::string secret = play_and_disconnect(game);
  game.tick(3);
  auto& second = game.connect({.name = "ann", .secret = secret});
  second.send(Enter{4});
  ASSERT_TRUE(game.tick_until([&] { return second.acked() == 1; }));
  EXPECT_EQ(second.player(), PlayerId{2});
  EXPECT_NE(second.secret(), secret);
  EXPECT_THAT([&] { game.connect({.name = "ann", .secret = "open sesame"}); },
              ThrowsMessage<Error>(HasSubstr("not one that a client gave")));
  EXPECT_THAT([&] { game.connect({.secret = secret}); },
              ThrowsMessage<Error>(HasSubstr("give the client a name")));
}

}  // namespace
}  // namespace ledger
