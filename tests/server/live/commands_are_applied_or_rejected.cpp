#include <limits>
#include <numeric>

#include "client/session/client_session.hpp"
#include "games/ledger_game.hpp"

namespace ledger {
namespace {

class Commands : public testing::Test {
 protected:
  Harness game{schema(), rules, {.limits = {.queued_bytes = 256}}};
  TestClient& ann = game.join("ann");
  Heard heard{ann};
};

TEST_F(Commands, AreNumberedAndAppliedInOrderBeforeTheSystems) {
  std::vector<int> seen;
  game.room().systems().add("look", [&](const Ledger& ledger) { seen = ledger.entries; });
  EXPECT_EQ(ann.send(Enter{10}), 1);
  EXPECT_EQ(ann.send(Enter{20}), 2);
  EXPECT_EQ(ann.acked(), 0);
  game.tick();
  EXPECT_THAT(seen, ElementsAre(10, 20));
  EXPECT_EQ(ann.acked(), 2);
}

TEST_F(Commands, AreAcknowledgedInTheTickThatShowsTheirEffect) {
  ann.network() = {.latency = 50ms, .jitter = 60ms, .largest_piece = 7};
  ann.on_tick([&] { EXPECT_EQ(entries_of(ann).size(), ann.acked()); });
  for (int i = 0; i < 40; ++i) {
    ann.send(Enter{i});
    game.tick();
  }
  EXPECT_TRUE(game.tick_until([&] { return ann.acked() == 40; }));
}

TEST_F(Commands, WaitUntilTheConnectionIsUp) {
  auto& bob = game.connect({.name = "bob"}, {.latency = 30ms});
  bob.send(Enter{1});
  ASSERT_TRUE(game.tick_until([&] { return bob.acked() == 1; }));
  EXPECT_THAT(entries_of(bob), ElementsAre(1));
}

TEST_F(Commands, ABurstLargerThanTheRoomTakesInOneTickArrivesWhole) {
  std::vector<int> amounts(2500);
  std::iota(amounts.begin(), amounts.end(), 0);
  for (const int amount : amounts) ann.send(Enter{amount});
  ASSERT_TRUE(game.tick_until([&] { return ann.acked() == amounts.size(); }));
  EXPECT_EQ(entries_of(ann), amounts);
  EXPECT_THAT(heard.states, IsEmpty());
}

TEST_F(Commands, ARejectionReachesOnlyItsSenderAndLaterCommandsGoOn) {
  auto& bob = game.join("bob");
  for (const int amount : {1, -2, 3}) ann.send(Enter{amount});
  game.tick(3);
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(2, "no debts")));
  EXPECT_THAT(entries_of(ann), ElementsAre(1, 3));
  EXPECT_THAT(bob.received(), Not(HasSubstr("no debts")));
}

TEST_F(Commands, AnExceptionRejectsAndWhatWasWrittenStays) {
  game.room().on_command([](Player, const Enter& enter) {
    if (enter.amount == 1) throw std::runtime_error("too late");
    throw enter;
  });
  ann.send(Enter{1});
  ann.send(Enter{2});
  EXPECT_THAT([&] { game.tick(); },
              ThrowsMessage<Error>(HasSubstr("the handler of Enter threw: too late")));
  game.tick();
  EXPECT_THAT(heard.rejections,
              ElementsAre(Pair(1, HasSubstr("failed")), Pair(2, HasSubstr("failed"))));
  EXPECT_THAT(ann.received(), Not(HasSubstr("too late")));
  EXPECT_THAT(entries_of(ann), ElementsAre(1, 2));
}

TEST_F(Commands, AThrownRejectionIsNoFault) {
  game.room().on_command([](Player, const Enter&) { throw Rejection("closed for lunch"); });
  ann.send(Enter{1});
  game.tick();
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(1, "closed for lunch")));
}

TEST_F(Commands, ThoseAfterTheEndOfTheGameAreRejected) {
  game.room().on_command([](Player player, const Enter&) { player.room().finish("first"); });
  ann.send(Enter{1});
  ann.send(Enter{2});
  auto& late = game.connect({.name = "bob"});
  game.tick();
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(2, "the game is over")));
  EXPECT_THAT(entries_of(ann), ElementsAre(1));
  EXPECT_THAT(late, ClosedWith(CloseCode::finished, "first"));
  EXPECT_EQ(game.room().result(), "first");
}

TEST_F(Commands, ARejectionOutlastsAStallThatSkipsItsTick) {
  const Entity noise = game.room().registry().create();
  ann.network().stalled = true;
  for (int i = 0; i < 30; ++i) {
    noise.set(Remark{std::string(100, 'a') + std::to_string(i)});
    if (i == 0 || i == 20) ann.send(Enter{-1});
    game.tick();
  }
  ann.network().stalled = false;
  game.tick(5);
  EXPECT_EQ(heard.skips.size(), 1);
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(1, "no debts"), Pair(2, "no debts")));
}

TEST_F(Commands, ARejectionIsReportedOnceAcrossReconnections) {
  ann.send(Enter{-1});
  game.tick();
  ann.network().stalled = true;
  ann.send(Enter{-2});
  game.tick();
  ann.network().stalled = false;
  for (int i = 0; i < 2; ++i) {
    ann.drop();
    await_return(game, ann);
  }
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(1, "no debts"), Pair(2, "no debts")));
}

TEST_F(Commands, NonFiniteAndOversizedOnesNeverReachTheGame) {
  using Limits = std::numeric_limits<double>;
  for (const double weight : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    ann.send(Remark{"", weight});
  }
  ann.send(Remark{std::string(100'000, 'x')});
  EXPECT_THAT([&] { ann.send(Remark{std::string(2'000'000, 'x')}); },
              ThrowsMessage<Error>(HasSubstr("too large")));
  EXPECT_EQ(ann.send(Enter{1}), 5);
  game.tick();
  const auto not_finite = AllOf(HasSubstr("Remark"), HasSubstr("weight"));
  EXPECT_THAT(heard.rejections, ElementsAre(Pair(1, not_finite), Pair(2, not_finite),
                                            Pair(3, not_finite), Pair(4, HasSubstr("limit"))));
  EXPECT_FALSE(ann.entity()->has<Remark>());
  EXPECT_THAT(entries_of(ann), ElementsAre(1));
}

// Reaches under the typed API, which cannot make a malformed command.
struct Untyped : Client {
  static detail::ClientSession& session_of(Client& client) { return (client.*&Untyped::session)(); }
};

TEST_F(Commands, MalformedAndUnknownOnesAreRejectedAndChangeNothing) {
  detail::ClientSession& session = Untyped::session_of(ann);
  const detail::WireSchema types = session.wire_state().schema();
  session.send(types.require(detail::TypeKind::command, "Enter"), "\x08");
  session.send(types.require(detail::TypeKind::command, "Remark"), "\x0a\x7fshort");
  session.send(types.require(detail::TypeKind::component, "Ledger"), "");
  session.send(4'000'000'000, "");
  game.tick();
  EXPECT_THAT(
      heard.rejections,
      ElementsAre(Pair(1, HasSubstr("Enter")), Pair(2, HasSubstr("Remark")),
                  Pair(3, HasSubstr("unknown command")), Pair(4, HasSubstr("unknown command"))));
  EXPECT_THAT(entries_of(ann), IsEmpty());
  EXPECT_FALSE(ann.entity()->has<Remark>());
  EXPECT_EQ(ann.state(), ClientState::connected);
}

TEST_F(Commands, FromASpectatorAreRejected) {
  game.room().on_command([](Player, const Enter&) { ADD_FAILURE(); });
  auto& watcher = game.spectate();
  const Heard told{watcher};
  watcher.send(Enter{1});
  game.tick();
  EXPECT_THAT(told.rejections, ElementsAre(Pair(1, HasSubstr("spectator"))));
  EXPECT_FALSE(watcher.player());
  EXPECT_FALSE(watcher.entity());
}

TEST_F(Commands, MistakesOfTheGameAreNamed) {
  EXPECT_THAT([&] { ann.send(Notice{}); }, ThrowsMessage<Error>(HasSubstr("Notice")));
  EXPECT_THAT([&] { game.room().players().at(0).reject("no"); },
              ThrowsMessage<Error>(HasSubstr("inside the handler")));
  Harness deaf{schema(), [](Room&) {}};
  auto& bob = deaf.join("bob");
  const Heard told{bob};
  bob.send(Enter{1});
  deaf.tick();
  EXPECT_THAT(told.rejections, ElementsAre(Pair(1, HasSubstr("no handler for Enter"))));
}

struct OlderRemark {
  std::string text;
};
struct NewerEnter {
  std::string currency;
  std::int64_t sum;
};
struct NewerLedger {
  std::string currency = "gold";
  std::vector<int> entries;
};
struct Transfer {
  int amount;
};
BOOST_DESCRIBE_STRUCT(OlderRemark, (), (text))
BOOST_DESCRIBE_STRUCT(NewerEnter, (), (currency, sum))
BOOST_DESCRIBE_STRUCT(NewerLedger, (), (currency, entries))
BOOST_DESCRIBE_STRUCT(Transfer, (), (amount))

TEST_F(Commands, OfAnOlderClientGetDefaultsForWhatItLacks) {
  Schema older{"ledger"};
  older.command<OlderRemark>("Remark");
  older.component<OlderRemark>("Remark");
  auto& bob = game.connect(older, {.name = "bob"});
  bob.send(OlderRemark{"hello"});
  game.tick(2);
  EXPECT_EQ(bob.entity()->get<OlderRemark>().text, "hello");
  EXPECT_EQ(ann.registry().get(*bob.entity()).get<Remark>().weight, 0);
  EXPECT_THAT(bob, InSync());
}

TEST_F(Commands, OfANewerClientMatchByNameOrAreRejectedOneByOne) {
  Schema newer{"ledger"};
  newer.command<Transfer>("Transfer");
  newer.command<NewerEnter>("Deposit").formerly("Enter").formerly(&NewerEnter::sum, "amount");
  newer.component<NewerLedger>("Ledger");
  auto& bob = game.connect(newer, {.name = "bob"});
  std::vector<std::string> reasons;
  bob.on_rejected([&](std::uint64_t, std::string_view reason) { reasons.emplace_back(reason); });
  bob.send(Transfer{1});
  bob.send(NewerEnter{"silver", std::int64_t{1} << 40});
  bob.send(NewerEnter{"silver", 2});
  game.tick(2);
  EXPECT_THAT(reasons,
              ElementsAre(HasSubstr(R"(unknown command "Transfer")"), HasSubstr("Deposit")));
  EXPECT_THAT(bob.entity()->get<NewerLedger>().entries, ElementsAre(2));
  EXPECT_EQ(bob.entity()->get<NewerLedger>().currency, "gold");
}

}  // namespace
}  // namespace ledger
