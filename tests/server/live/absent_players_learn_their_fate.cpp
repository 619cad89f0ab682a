#include <atomic>
#include <filesystem>

#include "support/raw_client.hpp"
#include "support/scratch_folder.hpp"
#include "venue.hpp"
#include "web/web_site.hpp"

namespace tickwire::test {
namespace {

using ledger::ClosedWith;
using ledger::Enter;
using ledger::Remark;
using testing::ElementsAre;

// The ledger game, in which a Remark is an order. The variable "absent" counts the players away.
class Fates : public testing::Test {
 protected:
  void set_up(Room& room) {
    ledger::rules(room);
    room.on_start([this] { ++fresh_rooms; });
    room.on_command([&room](Player from, const Remark& order) {
      if (order.text == "finish") room.finish("bob wins");
      if (order.text == "fail") room.systems().add("fuse", [] { throw Error("the fuse blew"); });
      if (order.text == "hurry") room.set_grace_period(5);
      if (order.text == "forfeit") room.on_drop([&room](Player) { room.finish("forfeit"); });
      for (const Player player : room.players()) {
        if (order.text == "kick" && player != from) player.kick("cheating");
      }
    });
    room.systems().add("count", [&room] {
      const auto absent = std::ranges::count(room.players(), false, &Player::connected);
      room.registry().global().set(Remark{"absent", static_cast<double>(absent)});
    });
  }

  static double absent(const Client& client) {
    return client.registry().global().get<Remark>().weight;
  }

  static void order(Venue& venue, Client& client, const std::string& text) {
    const std::uint64_t number = client.send(Remark{text});
    venue.await([&] { return client.acked() == number || client.close_reason(); });
  }

  static void lose(Venue& venue, Client& lost, const Client& witness) {
    venue.send_away(lost);
    venue.await([&] { return absent(witness) == 1; });
  }

  ScratchFolder folder;
  std::atomic<int> fresh_rooms = 0;
  const Simulation game{ledger::schema(), [this](Room& room) { set_up(room); }};
};

class FatesAnywhere : public Fates, public testing::WithParamInterface<std::string> {
 protected:
  void open(bool saves = false, RoomLimits limits = {}) {
    ServerOptions options{.room = {.tick_rate = 200, .limits = limits}};
    if (saves) options.room.save = folder / "{room}.save";
    if (GetParam() == "WebSocket") options.http = "127.0.0.1:0";
    if (GetParam() == "ManyRooms") options.rooms.limit = 3;
    if (GetParam() == "Harness") {
      venue = std::make_unique<HarnessVenue>(game, options.room);
    } else {
      venue = std::make_unique<ServerVenue>(game, options);
    }
    ann = &venue->connect({.name = "ann"});
    bob = &venue->connect({.name = "bob"});
  }

  void TearDown() override { EXPECT_EQ(fresh_rooms, 1); }

  std::unique_ptr<Venue> venue;
  Client* ann = nullptr;
  Client* bob = nullptr;
};

TEST_P(FatesAnywhere, APlayerWhoseDropEndedTheGameLearnsTheResult) {
  open();
  order(*venue, *bob, "forfeit");
  venue->send_away(*ann);
  venue->await([&] { return bob->close_reason().has_value(); });
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::finished, "forfeit"));
}

TEST_P(FatesAnywhere, ASpectatorThatWasAwayLearnsItWhileTheServerIsThere) {
  open();
  Client& spectator = venue->connect({});
  venue->send_away(spectator);
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "finish");
  for (Client* client : {&spectator, ann}) {
    venue->await_return(*client);
    EXPECT_THAT(*client, ClosedWith(CloseCode::finished, "bob wins"));
  }
}

TEST_P(FatesAnywhere, APlayerLearnsThatTheRoomFailed) {
  open(true);
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "fail");
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::failed, "the fuse blew"));
}

TEST_P(FatesAnywhere, APlayerLearnsOfItsKickAndItsSecretThenJoinsAfresh) {
  open();
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "kick");
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::kicked, "cheating"));
  EXPECT_EQ(venue->connect({.name = "ann", .secret = ann->secret()}).player(), PlayerId{3});
}

TEST_P(FatesAnywhere, ItLearnsOfItsKickAlsoAfterTheGameHasFinished) {
  open();
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "kick");
  order(*venue, *bob, "finish");
  EXPECT_THAT(venue->connect({.name = "ann", .secret = ann->secret()}),
              ClosedWith(CloseCode::kicked, "cheating"));
}

TEST_P(FatesAnywhere, ItLearnsOfItsKickAlsoAfterARestart) {
  open(true);
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "kick");
  venue->restart();
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::kicked, "cheating"));
}

TEST_P(FatesAnywhere, APlayerLearnsThatItWasPushedOut) {
  open(false, {.absent_players = 1});
  lose(*venue, *ann, *bob);
  venue->connect({.name = "cy"});
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::expired, "too many absent players"));
}

TEST_P(FatesAnywhere, APlayerLearnsThatItsGracePeriodIsOver) {
  open();
  lose(*venue, *ann, *bob);
  order(*venue, *bob, "hurry");
  venue->await([&] { return absent(*bob) == 0; });
  venue->await_return(*ann);
  EXPECT_THAT(*ann, ClosedWith(CloseCode::expired));
}

TEST_P(FatesAnywhere, APlayerThatSleptThroughARestartResumes) {
  open(true);
  const ledger::Heard heard{*ann};
  lose(*venue, *ann, *bob);
  ann->send(Enter{5});
  venue->restart();
  venue->await_return(*ann);
  venue->await([&] { return ann->acked() == 1; });
  EXPECT_EQ(ann->player(), PlayerId{1});
  EXPECT_THAT(ledger::entries_of(*ann), ElementsAre(5));
  EXPECT_TRUE(heard.rollbacks.empty());
}

TEST_P(FatesAnywhere, PlayersAreNotToldOfASaveThatFailed) {
  open(true);
  // Nothing can replace a folder.
  for (const char* name : {"{room}.save", "default.save"}) {
    std::filesystem::create_directory(folder / name);
  }
  try {
    venue->restart();
  } catch (const Error&) {
    // Either the last save, or the start from what is in its place.
  }
  venue->await([&] { return ann->state() != ClientState::connected; });
  EXPECT_THAT(*ann, ClosedWith(CloseCode::stopped, "could not save"));
}

std::vector<std::string> venues() {
  std::vector<std::string> names{"Harness", "OneRoom", "ManyRooms"};
  if (detail::http_is_built()) names.emplace_back("WebSocket");
  return names;
}

INSTANTIATE_TEST_SUITE_P(On, FatesAnywhere, testing::ValuesIn(venues()),
                         [](const auto& each) { return each.param; });

TEST_F(Fates, AServerOfOneRoomEndsOnceItsPlayersHaveHeard) {
  for (const char* http : {"off", detail::http_is_built() ? "127.0.0.1:0" : "off"}) {
    // The grace period outlasts the test's patience.
    ServerVenue venue{{game.schema, [this](Room& room) { set_up(room.set_grace_period(6000)); }},
                      {.http = http}};
    Client& ann = venue.connect({.name = "ann"});
    Client& bob = venue.connect({.name = "bob"});
    lose(venue, ann, bob);
    order(venue, bob, "finish");
    ASSERT_TRUE(venue.server().logs("waiting up to"));
    EXPECT_THAT(venue.connect({.name = "late"}), ClosedWith(CloseCode::finished, "bob wins"));
    venue.await_return(ann);
    EXPECT_TRUE(venue.server().ends());
  }
}

TEST_F(Fates, ItWaitsNoLongerThanTheGracePeriodOrAStop) {
  for (const std::uint64_t grace : {10, 1'000'000}) {
    const auto forfeit = [grace](Room& room) {
      room.set_grace_period(grace).on_drop([&room](Player) { room.finish(); });
    };
    ServerVenue venue{{ledger::schema(), forfeit}, {}};
    venue.send_away(venue.connect({.name = "ann"}));
    if (grace > 10) {
      ASSERT_TRUE(venue.server().logs("waiting up to 300 s"));
      venue.server()->stop();
    }
    EXPECT_TRUE(venue.server().ends());
  }
}

v1::ClientMessage hello_of_a_player() {
  v1::ClientMessage hello;
  hello.mutable_hello()->set_version(detail::protocol_version);
  hello.mutable_hello()->set_role(v1::ROLE_PLAYER);
  return hello;
}

TEST_F(Fates, APlayerThatHasTheEndIsNotAwaitedEvenIfItKeepsItsConnection) {
  ServerVenue venue{game, {.limits = {.drain_time = std::chrono::milliseconds(500)}}};
  RawClient clinging{venue.server()->address()};
  clinging.send(hello_of_a_player());
  clinging.read_tick();
  order(venue, venue.connect({.name = "bob"}), "finish");
  ASSERT_TRUE(venue.server().ends());
  EXPECT_THAT(venue.server().log(), testing::Not(testing::HasSubstr("waiting")));
}

TEST_F(Fates, NorIsOneThatHeardTheEndOfAnEarlierRun) {
  ServerOptions options{.room = {.last_tick = 5, .wait_for = 1, .save = folder / "world"}};
  {
    ServerVenue venue{game, options};
    await_close(venue.connect({.name = "ann"}));
  }
  options.room = {.last_tick = 10, .save = folder / "world"};
  RunningServer next{game, options};
  ASSERT_TRUE(next.ends());
  EXPECT_THAT(next.log(), testing::Not(testing::HasSubstr("waiting")));
}

TEST_F(Fates, APlayerWhoseLossTheServerHadNotNoticedIsAwaited) {
  ServerVenue venue{game, {}};
  v1::ClientMessage hello = hello_of_a_player();
  RawClient silent{venue.server()->address()};
  silent.send(hello);
  silent.read_tick();
  order(venue, venue.connect({.name = "bob"}), "finish");
  // With bytes unread this resets the connection, as a machine that has forgotten it does.
  silent.hang_up();
  ASSERT_TRUE(venue.server().logs("waiting up to"));

  hello.mutable_hello()->set_secret(silent.secret());
  hello.mutable_hello()->set_run(silent.run());
  RawClient again{venue.server()->address()};
  again.send(hello);
  EXPECT_EQ(again.read_to_end().reason(), "bob wins");
  EXPECT_TRUE(venue.server().ends());
}

class FatesAmongManyRooms : public Fates {
 protected:
  static void await_no_rooms(ServerVenue& venue) {
    venue.await([&] { return venue.server()->room_names().empty(); });
  }

  ServerOptions options{.rooms = {.limit = 3}};
};

TEST_F(FatesAmongManyRooms, APlayerIsNotPutIntoTheNextMatchOfThatName) {
  ServerVenue venue{game, options};
  Client& ann = venue.connect({.name = "ann"});
  Client& bob = venue.connect({.name = "bob"});
  lose(venue, ann, bob);
  order(venue, bob, "finish");
  await_no_rooms(venue);
  EXPECT_EQ(venue.connect({.name = "bob", .secret = bob.secret()}).player(), PlayerId{1});
  venue.await_return(ann);
  EXPECT_THAT(ann, ClosedWith(CloseCode::finished, "bob wins"));
}

TEST_F(FatesAmongManyRooms, APlayerLearnsThatItsRoomWasClosed) {
  for (const bool idle : {true, false}) {
    options.rooms.idle_time = std::chrono::milliseconds(idle ? 100 : 1'000'000);
    ServerVenue venue{game, options};
    Client& ann = venue.connect({.name = "ann"});
    venue.send_away(ann);
    if (!idle) venue.server()->close_room("default");
    await_no_rooms(venue);
    venue.await_return(ann);
    EXPECT_THAT(ann, ClosedWith(CloseCode::stopped, "the room was closed"));
  }
  EXPECT_EQ(fresh_rooms, 2);
}

TEST_F(FatesAmongManyRooms, APlayerThatHasItsSeatBackIsNotToldTheOldEndAgain) {
  options.room.save = folder / "{room}.save";
  ServerVenue venue{game, options};
  Client& first = venue.connect({.name = "ann"});
  venue.server()->close_room("default");
  await_close(first);
  await_no_rooms(venue);
  Client& again = venue.connect({.name = "ann", .secret = first.secret()});
  venue.send_away(again);
  venue.await_return(again);
  EXPECT_EQ(again.state(), ClientState::connected);
  EXPECT_EQ(again.player(), PlayerId{1});
}

TEST_F(FatesAmongManyRooms, AResumeOpensNoFreshRoomOnTheNextServer) {
  ServerVenue venue{game, options};
  Client& ann = venue.connect({.name = "ann"});
  venue.send_away(ann);
  venue.restart();
  venue.await_return(ann);
  EXPECT_THAT(ann, ClosedWith(CloseCode::expired, "is gone"));
  EXPECT_EQ(fresh_rooms, 1);
}

TEST_F(FatesAmongManyRooms, TheSaveOfAFinishedGameTellsItsPlayersTheResult) {
  options.room.save = folder / "{room}.save";
  ServerVenue venue{game, options};
  Client& ann = venue.connect({.name = "ann"});
  Client& bob = venue.connect({.name = "bob"});
  lose(venue, ann, bob);
  order(venue, bob, "finish");
  venue.restart();
  venue.await_return(ann);
  EXPECT_THAT(ann, ClosedWith(CloseCode::finished, "bob wins"));
}

TEST_F(FatesAmongManyRooms, AnExpiredTokenOpensASavedRoomOnlyForItsOwnPlayer) {
  const AuthKey key{std::string(32, 'k')};
  options.auth_key = key;
  options.room.save = folder / "{room}.save";
  ServerVenue venue{game, options};
  Client& ann = venue.connect({.name = "ann", .token = key.sign({.name = "ann"})});
  const std::string expired = key.sign({.name = "ann", .expires = {}});
  ann.set_token(expired);
  venue.send_away(ann);
  venue.restart();

  const Client& stranger = venue.connect({.name = "x", .token = expired, .secret = "abcd"});
  EXPECT_THAT(stranger, ClosedWith(CloseCode::refused, "the token has expired"));
  EXPECT_TRUE(venue.server()->room_names().empty());
  venue.await_return(ann);
  EXPECT_EQ(ann.state(), ClientState::connected);
  EXPECT_EQ(ann.player(), PlayerId{1});
}

TEST_F(Fates, AStoppedHarnessRefusesConnectionsAsAStoppedServerDoes) {
  Harness harness{game};
  harness.stop();
  const TestClient& late = harness.connect();
  harness.settle();
  EXPECT_THAT(late, ClosedWith(CloseCode::unreachable, "refused"));
}

TEST_F(Fates, AKickThatIsDueOutlastsARestart) {
  Harness harness{game, {.save = folder / "world"}};
  TestClient& ann = harness.join("ann");
  harness.room().players().at(0).kick("cheating");
  harness.restart();
  harness.tick(200);
  EXPECT_THAT(ann, ClosedWith(CloseCode::kicked, "cheating"));
}

}  // namespace
}  // namespace tickwire::test
