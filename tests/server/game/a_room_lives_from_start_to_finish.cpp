#include <atomic>
#include <thread>

#include "games/ledger_game.hpp"
#include "recording/file/recording_reader.hpp"
#include "support/scratch_folder.hpp"

namespace ledger {
namespace {

TEST(RoomLife, SetUpAlwaysRunsThenStartOrRestore) {
  const test::ScratchFolder folder;
  std::vector<std::string> calls;
  const auto set_up = [&](Room& room) {
    calls.emplace_back("set up");
    room.on_start([&] { calls.push_back("start at " + std::to_string(room.tick())); });
    room.on_restore([&] { calls.push_back("restore at " + std::to_string(room.tick())); });
  };
  Harness game{schema(), set_up, {.save = folder / "save"}};
  game.tick(3);
  game.restart();
  const Harness staged{
      schema(), set_up, {.scene = folder.write("scene.json", R"({"tick": 9, "entities": []})")}};
  EXPECT_THAT(calls, ElementsAre("set up", "start at 0", "set up", "restore at 3", "set up",
                                 "restore at 9"));
}

TEST(RoomLife, SystemsSeeTheTickTheTimeStepAndThePlayers) {
  std::vector<std::string> seen;
  Harness game{schema(), rules, {.name = "vault", .tick_rate = 20}};
  game.room().systems().add("look", [&](Room& room) {
    EXPECT_EQ(room.time_step(), 0.05);
    seen.push_back(room.name() + " " + std::to_string(room.tick()));
    for (const Player player : room.players()) seen.back() += " " + player.name();
  });
  game.join("ann");
  game.spectate();
  game.join("bob");
  EXPECT_THAT(seen, ElementsAre("vault 1 ann", "vault 2 ann bob"));
}

TEST(RoomLife, TheSeedDecidesTheDrawsAndASaveContinuesThem) {
  const test::ScratchFolder folder;
  Harness saved{schema(), rules, {.seed = 7, .save = folder / "save"}};
  Harness same{schema(), rules, {.seed = 7}};
  Harness other{schema(), rules, {.seed = 8}};
  const auto first = saved.room().random()();
  EXPECT_EQ(first, same.room().random()());
  EXPECT_NE(first, other.room().random()());
  saved.restart();
  EXPECT_EQ(saved.room().random()(), same.room().random()());
}

TEST(RoomLife, FinishDeliversTheLastTickAndNobodyComesBack) {
  const test::ScratchFolder folder;
  Harness game{schema(), rules, {.record = folder / "recording"}};
  game.room().on_command([&](Player, const Enter&) {
    game.room().send(Notice{1});
    game.room().finish("ann wins");
  });
  auto& ann = game.join("ann", {.latency = 40ms});
  const Heard heard{ann};
  ann.send(Enter{5});
  game.tick(100);
  EXPECT_THAT(ann, ClosedWith(CloseCode::finished, "ann wins"));
  EXPECT_THAT(heard.states, ElementsAre(ClientState::closed));
  EXPECT_THAT(heard.notices, ElementsAre(1));
  EXPECT_THAT(entries_of(ann), ElementsAre(5));
  EXPECT_EQ(ann.tick(), game.room().tick());
  EXPECT_FALSE(ann.poll());
  EXPECT_TRUE(detail::RecordingReader(folder / "recording").complete());
  EXPECT_THAT([&] { game.join("late"); }, ThrowsMessage<Error>(HasSubstr("ann wins")));
}

TEST(RoomLife, AFailingSystemStopsTheRoomAndLeavesTheLastGoodSave) {
  const test::ScratchFolder folder;
  const auto set_up = [](Room& room) {
    rules(room);
    room.systems().add("audit", [](const Ledger& ledger) {
      if (ledger.entries.size() == 2) throw std::logic_error("the books do not add up");
    });
  };
  Harness game{schema(), set_up, {.record = folder / "recording", .save = folder / "save"}};
  auto& ann = game.join("ann");
  ann.send(Enter{1});
  game.tick();
  game.restart();
  await_return(game, ann);
  const std::string good_save = folder.read("save");

  ann.send(Enter{2});
  const std::string tick = "tick " + std::to_string(game.room().tick() + 1);
  const auto names_it = AllOf(HasSubstr(tick), HasSubstr("audit"), HasSubstr("do not add up"));
  EXPECT_THAT([&] { game.tick(); }, ThrowsMessage<Error>(names_it));
  EXPECT_THAT(ann, ClosedWith(CloseCode::failed));
  EXPECT_THAT(ann.close_reason()->text, names_it);
  EXPECT_THAT(entries_of(ann), ElementsAre(1));
  EXPECT_EQ(folder.read("save"), good_save);
  int recordings = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    if (!file.path().filename().string().starts_with("recording")) continue;
    EXPECT_TRUE(detail::RecordingReader(file.path()).complete()) << file.path();
    ++recordings;
  }
  EXPECT_EQ(recordings, 2);
}

void declare_settings(Room& room) {
  room.setting("seats", 4, 1, 8);
  room.setting("rate", 0.5);
  room.setting("strict", false);
  room.setting("mode", "duel", {"duel", "melee"});
}

TEST(RoomSettings, AreGivenOrElseTheirDefaults) {
  Harness game{schema(), declare_settings, {.settings = {{"seats", "6"}, {"strict", "on"}}}};
  EXPECT_EQ(game.room().setting("seats", 0), 6);
  EXPECT_EQ(game.room().setting("rate", 0.0), 0.5);
  EXPECT_TRUE(game.room().setting("strict", false));
  EXPECT_EQ(game.room().setting("mode", ""), "duel");
  EXPECT_THAT([&] { game.room().setting("late", 1); }, ThrowsMessage<Error>(HasSubstr("set-up")));
}

TEST(RoomSettings, ABadOneStopsTheRoomFromStarting) {
  const auto start_with = [](const char* name, const char* value) {
    return [=] { const Harness game{schema(), declare_settings, {.settings = {{name, value}}}}; };
  };
  EXPECT_THAT(start_with("seats", "9"), ThrowsMessage<Error>(HasSubstr("from 1 to 8")));
  EXPECT_THAT(start_with("seats", "2.5"), ThrowsMessage<Error>(HasSubstr("whole number")));
  EXPECT_THAT(start_with("rate", "nan"), ThrowsMessage<Error>(HasSubstr("not a number")));
  EXPECT_THAT(start_with("strict", "maybe"), ThrowsMessage<Error>(HasSubstr("true or false")));
  EXPECT_THAT(start_with("mode", "chess"), ThrowsMessage<Error>(HasSubstr("duel, melee")));
  EXPECT_THAT(start_with("seat", "2"),
              ThrowsMessage<Error>(HasSubstr("mode, rate, seats, strict")));
}

TEST(RoomSettings, ASaveKeepsThemUnlessTheyAreGivenAgain) {
  const test::ScratchFolder folder;
  Harness{schema(),
          declare_settings,
          {.settings = {{"seats", "6"}, {"mode", "melee"}}, .save = folder / "save"}}
      .stop();
  Harness game{schema(), declare_settings, {.settings = {{"seats", "2"}}, .save = folder / "save"}};
  EXPECT_EQ(game.room().setting("seats", 0), 2);
  EXPECT_EQ(game.room().setting("mode", ""), "melee");
}

TEST(Joining, BringsTheGamesOwnDataOrItsDefault) {
  Harness game{schema(), rules};
  game.room().on_join(
      [](Player player, const Ticket& ticket) { player.entity().set(Remark{ticket.code}); });
  auto& ann = game.connect({.name = "ann", .join = Ticket{"gold"}});
  auto& bob = game.join("bob");
  EXPECT_EQ(ann.entity()->get<Remark>().text, "gold");
  EXPECT_EQ(bob.entity()->get<Remark>().text, "none");
  EXPECT_EQ(game.room().find(*ann.player())->entity().id(), ann.entity()->id());
  EXPECT_THROW(game.connect({.join = Ticket{}}), Error);
  EXPECT_THROW(game.connect({.name = "cy", .join = Enter{}}), Error);
}

TEST(Joining, ARefusedPlayerIsToldWhyAndLeavesNothing) {
  Harness game{schema(), rules};
  game.room().on_leave([](Player) { ADD_FAILURE() << "it never was in"; });
  game.room().on_join([](Player player) {
    if (player.name() == "bob") throw std::runtime_error("no such account");
    player.reject("the room is full");
  });
  auto& watcher = game.spectate();
  const Heard heard{watcher};
  auto& ann = game.connect({.name = "ann"});
  auto& bob = game.connect({.name = "bob"});
  auto& wordy = game.connect({.name = std::string(65, 'x')});
  ann.send(Enter{1});
  EXPECT_THAT([&] { game.tick(); },
              ThrowsMessage<Error>(HasSubstr("on_join threw: no such account")));
  game.tick(20);
  EXPECT_THAT(ann, ClosedWith(CloseCode::refused, "the room is full"));
  EXPECT_THAT(bob, ClosedWith(CloseCode::refused, "the game failed"));
  EXPECT_THAT(wordy, ClosedWith(CloseCode::refused, "64 bytes"));
  EXPECT_FALSE(ann.player());
  EXPECT_THAT(game.room().players(), IsEmpty());
  EXPECT_EQ(game.room().registry().size(), 0);
  EXPECT_THAT(heard.created, IsEmpty());
}

TEST(Joining, TheClientFollowsItsPlayerToAnotherEntity) {
  Harness game{schema(), rules};
  auto& ann = game.join("ann");
  const Player player = game.room().players().at(0);
  player.entity().destroy();
  game.tick();
  EXPECT_FALSE(ann.entity());
  player.set_entity(game.room().registry().create(Ledger{{7}}, visible_to()));
  game.tick();
  EXPECT_THAT(entries_of(ann), ElementsAre(7));
}

TEST(Posting, FromOtherThreadsArrivesOnceInOrderAndOnTheTicksThread) {
  constexpr int each = 500;
  std::vector<int> next{0, each};
  Harness game{schema(), rules};
  Room& room = game.room();
  room.on_input([&, ticker = std::this_thread::get_id()](const Interest& interest) {
    EXPECT_EQ(std::this_thread::get_id(), ticker);
    EXPECT_EQ(interest.amount, next.at(static_cast<std::size_t>(interest.amount / each))++);
  });
  std::atomic<int> posting{2};
  const auto post_from = [&](int first) {
    for (int i = 0; i < each; ++i) room.post(Interest{first + i});
    --posting;
  };
  const std::jthread one(post_from, 0);
  const std::jthread two(post_from, each);
  while (posting > 0) game.tick();
  game.tick();
  EXPECT_THAT(next, ElementsAre(each, 2 * each));
}

TEST(Posting, AFailingHandlerDoesNotStopTheRoomAndAnUndeclaredTypeThrows) {
  Harness game{schema(), rules};
  std::vector<int> applied;
  game.room().on_input([&](const Interest& interest) {
    if (interest.amount < 0) throw std::runtime_error("no debts");
    applied.push_back(interest.amount);
  });
  game.room().post(Interest{-1});
  game.room().post(Interest{2});
  EXPECT_THAT([&] { game.tick(); }, ThrowsMessage<Error>(HasSubstr("Interest threw: no debts")));
  game.tick();
  EXPECT_THAT(applied, ElementsAre(2));
  EXPECT_THAT([&] { game.room().post(Notice{}); }, ThrowsMessage<Error>(HasSubstr("Notice")));
}

}  // namespace
}  // namespace ledger
