#include "games/ledger_game.hpp"

namespace ledger {
namespace {

class Presence : public testing::Test {
 protected:
  Presence() {
    room.on_drop([this](Player player) { note("drop", player); });
    room.on_resume([this](Player player) { note("resume", player); });
    room.on_leave([this](Player player) { note("leave", player); });
  }
  void note(const std::string& what, Player player) {
    EXPECT_TRUE(player.entity().has<Ledger>());
    calls.push_back(player.name() + " " + what);
  }

  Harness game{schema(), rules};
  Room& room = game.room();
  TestClient& ann = game.join("ann");
  const Player in_room = room.players().at(0);
  std::vector<std::string> calls;
};

TEST_F(Presence, ADroppedPlayerResumesAsItselfAndHearsOnlyRealDifferences) {
  const Entity same = room.registry().create(Ledger{{1}});
  const Entity changed = room.registry().create(Ledger{{1}});
  const Entity gone = room.registry().create(Ledger{{1}});
  game.tick();
  const Heard heard{ann};
  go_offline(ann);
  same.set(Ledger{{2}});
  const Entity brief = room.registry().create();
  game.tick(30);
  EXPECT_FALSE(in_room.connected());
  EXPECT_TRUE(ann.registry().find(gone));
  same.set(Ledger{{1}});
  changed.set(Ledger{{2}});
  const Entity born = room.registry().create();
  gone.destroy();
  brief.destroy();

  await_return(game, ann);
  EXPECT_THAT(calls, ElementsAre("ann drop", "ann resume"));
  EXPECT_TRUE(in_room.connected());
  EXPECT_EQ(ann.player(), in_room.id());
  EXPECT_THAT(heard.created, ElementsAre(born.id()));
  EXPECT_THAT(heard.changed, ElementsAre(changed.id()));
  EXPECT_THAT(heard.removed, ElementsAre(gone.id()));
  EXPECT_THAT(ann, InSync());
}

TEST_F(Presence, TheGracePeriodIsCountedInTicks) {
  room.set_grace_period(10);
  const Entity entity = in_room.entity();
  go_offline(ann);
  game.tick(10);
  EXPECT_TRUE(entity.alive());
  game.tick();
  EXPECT_FALSE(entity.alive());
  EXPECT_FALSE(in_room.present());
  EXPECT_THAT([&] { in_room.name(); }, ThrowsMessage<Error>(HasSubstr("has left")));
  EXPECT_THAT(calls, ElementsAre("ann drop", "ann leave"));
  await_return(game, ann);
  EXPECT_THAT(ann, ClosedWith(CloseCode::expired));
  EXPECT_THAT(room.players(), IsEmpty());
}

TEST_F(Presence, ANameDoesNotTakeOverAPlayer) {
  go_offline(ann);
  auto& namesake = game.join("ann");
  await_return(game, ann);
  EXPECT_NE(namesake.player(), ann.player());
  EXPECT_EQ(ann.player(), in_room.id());
  EXPECT_EQ(namesake.state(), ClientState::connected);
}

TEST_F(Presence, LeavingAppliesEarlierCommandsAndHasNoGracePeriod) {
  std::vector<int> last_entries;
  room.on_leave([&](Player player) { last_entries = player.entity().get<Ledger>().entries; });
  ann.send(Enter{1});
  ann.leave();
  game.tick();
  EXPECT_THAT(last_entries, ElementsAre(1));
  EXPECT_THAT(calls, ElementsAre("ann leave"));
  EXPECT_THAT(ann, ClosedWith(CloseCode::left));
  EXPECT_EQ(room.registry().size(), 0);
}

TEST_F(Presence, AKickedPlayerIsToldWhyAndItsLaterCommandsDoNothing) {
  std::vector<int> applied;
  room.on_command([&](Player player, const Enter& enter) {
    applied.push_back(enter.amount);
    player.kick("cooking the books");
  });
  ann.send(Enter{1});
  ann.send(Enter{2});
  game.tick(100);
  EXPECT_THAT(applied, ElementsAre(1));
  EXPECT_THAT(ann, ClosedWith(CloseCode::kicked, "cooking the books"));
  EXPECT_THAT(calls, ElementsAre("ann leave"));
  EXPECT_THAT(room.players(), IsEmpty());
}

TEST_F(Presence, APlayerKickedWhileAwayCannotResume) {
  go_offline(ann);
  game.tick();
  in_room.kick("away");
  await_return(game, ann);
  EXPECT_THAT(ann, ClosedWith(CloseCode::kicked, "away"));
  EXPECT_THAT(room.players(), IsEmpty());
}

TEST_F(Presence, ASpectatorComesBackToo) {
  auto& watcher = game.spectate();
  watcher.drop();
  ann.send(Enter{1});
  await_return(game, watcher);
  EXPECT_THAT(watcher, InSync());
  EXPECT_THAT(calls, IsEmpty());
}

}  // namespace
}  // namespace ledger
