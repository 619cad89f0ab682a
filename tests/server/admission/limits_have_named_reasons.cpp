#include <boost/asio/ip/address.hpp>
#include <numeric>

#include "admission/connection_limiter.hpp"
#include "guarded_game.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {
namespace {

using detail::Session;
using detail::TimePoint;

// Sessions on a room, with no socket and no clock.
class Limits : public testing::Test {
 protected:
  void start(const ServerOptions& options = {}) {
    const detail::Logger log = detail::make_logger("info", [this](auto, auto) { ++logged; });
    admission.emplace(options, log, &game);
    feed = detail::LiveRoom::open(game, options.room, log, [](const auto& job) { job(); });
  }

  static v1::ClientMessage player_hello() {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(1);
    message.mutable_hello()->set_role(v1::ROLE_PLAYER);
    return message;
  }
  std::unique_ptr<Session> open(const std::string& bytes = detail::frame_of(player_hello()),
                                detail::Peer peer = {}) {
    auto session =
        std::make_unique<Session>(admission.value(), std::move(peer), TimePoint(), feed.get());
    session->receive(bytes, {});
    return session;
  }
  static std::string length_prefix(std::size_t length) {
    std::string bytes;
    for (; length >= 128; length >>= 7U) bytes += static_cast<char>(length | 128U);
    return bytes + static_cast<char>(length);
  }
  static std::string ping() {
    v1::ClientMessage message;
    message.mutable_ping();
    return detail::frame_of(message);
  }

  // Empty if it is still open.
  static CloseReason verdict(Session& session) {
    detail::FrameReader frames{1U << 30U};
    frames.append(session.queue().take());
    v1::ServerMessage last;
    while (const auto frame = frames.next()) detail::parse_frame(*frame, last);
    return {static_cast<CloseCode>(last.close().code()), last.close().reason(),
            last.close().cause()};
  }

  Simulation game = named_ledger();
  int logged = 0;
  std::optional<detail::AdmissionControl> admission;
  std::unique_ptr<detail::LiveRoom> feed;
};

TEST_F(Limits, AFrameIsRefusedByItsLengthAlone) {
  start({.limits = {.message_bytes = 5000, .hello_bytes = 1000}});
  EXPECT_FALSE(open(length_prefix(1000))->closed());
  EXPECT_THAT(verdict(*open(length_prefix(1001))), RefusedFor("hello_bytes", "limit of 1000"));
  const std::string hello = detail::frame_of(player_hello());
  EXPECT_FALSE(open(hello + length_prefix(5000))->closed());
  EXPECT_THAT(verdict(*open(hello + length_prefix(5001))),
              RefusedFor("message_bytes", "limit of 5000"));
  EXPECT_THAT(verdict(*open(hello + length_prefix(std::size_t{1} << 62U))),
              RefusedFor("message_bytes", "limit of 5000"));
}

TEST_F(Limits, AClientMaySendAtItsRateForEverAndNoFaster) {
  start({.limits = {.message_bytes = 1000, .byte_rate = 13'200}});
  const auto survives = [&](std::chrono::microseconds pause) {
    const auto session = open();
    TimePoint now;
    for (int i = 0; i < 10'000 && !session->closed(); ++i) session->receive(ping(), now += pause);
    return verdict(*session);
  };
  EXPECT_EQ(survives(10ms).cause, "");
  EXPECT_THAT(survives(9ms), RefusedFor("byte_rate", "more than 13200 bytes a second"));
}

TEST_F(Limits, ABurstIsHandledInSlicesAndMalformedCommandsCountForMore) {
  start();
  const auto slices_of = [&](v1::ClientMessage message) {
    const auto session = open();
    session->work_in_slices();
    std::string burst;
    for (std::uint64_t number = 1; number <= 640; ++number) {
      if (message.has_command()) message.mutable_command()->set_sequence(number);
      burst += detail::frame_of(message);
    }
    int slices = 0;
    for (session->receive(burst, {}); session->has_more(); session->receive({}, {})) ++slices;
    EXPECT_FALSE(session->closed());
    return slices;
  };
  v1::ClientMessage message;
  message.mutable_ping();
  EXPECT_EQ(slices_of(message), 10);
  message.mutable_command()->mutable_value()->set_type(999);
  EXPECT_EQ(slices_of(message), 80);
}

TEST_F(Limits, SilenceHasAReasonBeforeAndAfterTheHello) {
  start();
  const auto mute = open("");
  const auto quiet = open(detail::frame_of(player_hello()) + ping());
  for (Session* session : {mute.get(), quiet.get()}) session->check_time(TimePoint() + 9s);
  EXPECT_FALSE(mute->closed());
  for (Session* session : {mute.get(), quiet.get()}) session->check_time(TimePoint() + 29s);
  EXPECT_EQ(verdict(*mute).cause, "handshake_time");
  EXPECT_FALSE(quiet->closed());
  quiet->check_time(TimePoint() + 30s);
  EXPECT_EQ(verdict(*quiet).cause, "idle_time");
}

TEST_F(Limits, AFullServerSaysSoUntilSomeoneGoes) {
  start({.limits = {.clients = 2}});
  auto first = open();
  const auto second = open();
  const CloseReason full = verdict(*open());
  EXPECT_EQ(full.code, CloseCode::busy);
  EXPECT_THAT(full, RefusedFor("clients", "takes 2 clients"));
  first.reset();
  EXPECT_FALSE(open()->closed());
}

TEST_F(Limits, ASecondHelloIsRefusedEvenWhereALaterFieldHidesIt) {
  start();
  const std::string body = player_hello().SerializeAsString() + ping().substr(1);
  EXPECT_THAT(verdict(*open(detail::frame_of(player_hello()) + length_prefix(body.size()) + body)),
              RefusedFor("protocol", "hello twice"));
}

TEST_F(Limits, ASchemaThatStandsForMillionsOfNumbersIsRefused) {
  start();
  v1::ClientMessage message = player_hello();
  v1::Schema& schema = *message.mutable_hello()->mutable_schema();
  feed->types().wire().to_proto(schema);
  EXPECT_FALSE(open(detail::frame_of(message))->closed());
  const auto enter = std::ranges::find(schema.types(), "Enter", &v1::Type::name);
  v1::FieldType& amount =
      *schema.mutable_messages(static_cast<int>(enter->message()))->mutable_fields(0);
  amount.set_shape(v1::FieldType::SHAPE_ARRAY);
  amount.set_length(50'000'000);
  EXPECT_THAT(verdict(*open(detail::frame_of(message))), RefusedFor("schema", "far more numbers"));
}

TEST_F(Limits, CommandsPastTheWindowCloseTheClient) {
  start();
  const auto session = open();
  v1::ClientMessage message;
  for (std::uint64_t number = 1; number <= 1025; ++number) {
    ASSERT_FALSE(session->closed());
    message.mutable_command()->set_sequence(number);
    session->receive(detail::frame_of(message), {});
  }
  EXPECT_THAT(verdict(*session), RefusedFor("command_rate", "more than 1024 commands"));
}

TEST_F(Limits, JoiningAndDroppingGrowsNeitherTheRoomNorTheLog) {
  start({.room = {.limits = {.absent_players = 10}}});
  const auto stays = open();
  open();
  for (int round = 0; round < 50; ++round) {
    for (int i = 0; i < 100; ++i) open();
    feed->tick({});
    ASSERT_EQ(feed->room().players().size(), 11U);
  }
  EXPECT_EQ(feed->room().players()[1].id(), PlayerId{2});
  // Of 15,000 lines, the room and the admission each write 2,000, and then 50 a second.
  EXPECT_LT(logged, 12'000);
}

TEST_F(Limits, AHeldRoomTakesOnlySoManyArrivals) {
  start({.room = {.wait_for = 2}});
  for (int i = 0; i < 16'384; ++i) ASSERT_FALSE(open()->closed());
  EXPECT_THAT(verdict(*open()), RefusedFor("clients", "since the room's last tick"));
}

TEST_F(Limits, AnAddressHasSoManyConnectionsAndIsToldForAWhile) {
  start();
  detail::ConnectionLimiter limiter{{.address_connections = 2}};
  std::vector<detail::ConnectionLimiter::Ticket> held;
  held.reserve(4);
  for (int i = 0; i < 4; ++i) held.push_back(limiter.take("192.0.2.1", {}));
  EXPECT_FALSE(held[1].refusal);
  ASSERT_TRUE(held[3].permit);
  const CloseReason told =
      verdict(*open(detail::frame_of(player_hello()), {.refusal = held[2].refusal}));
  EXPECT_EQ(told.code, CloseCode::busy);
  EXPECT_THAT(told, RefusedFor("address_connections", "the 2 connections"));
  EXPECT_FALSE(limiter.take("192.0.2.1", {}).permit);
  EXPECT_FALSE(limiter.take("192.0.2.2", {}).refusal);
  held.resize(1);
  EXPECT_FALSE(limiter.take("192.0.2.1", {}).refusal);
  for (int i = 0; i < 1000; ++i) ASSERT_FALSE(held.emplace_back(limiter.take("", {})).refusal);
  EXPECT_EQ(limiter.taken(), 1001U);
}

TEST(Addresses, ConnectAtARate) {
  detail::ConnectionLimiter limiter{{.connect_rate = 2}};
  for (int i = 0; i < 20; ++i) ASSERT_FALSE(limiter.take("192.0.2.1", {}).refusal);
  int told = 0;
  for (int i = 0; i < 100; ++i) {
    const detail::ConnectionLimiter::Ticket ticket = limiter.take("192.0.2.1", {});
    ASSERT_EQ(ticket.refusal.value().refusal, detail::Refusal::connect_rate);
    if (ticket.permit) ++told;
  }
  EXPECT_EQ(told, 2);
  EXPECT_FALSE(limiter.take("192.0.2.1", TimePoint() + 2s).refusal);
}

TEST(Addresses, AreCountedByWhatOneCustomerHas) {
  const auto counted = [](const char* text) {
    return detail::counted_address(boost::asio::ip::make_address(text));
  };
  for (const char* own : {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"})
    EXPECT_EQ(counted(own), "");
  EXPECT_EQ(counted("::ffff:192.0.2.1"), counted("192.0.2.1"));
  EXPECT_EQ(counted("2001:db8:0:1::5"), counted("2001:db8:0:1:ffff::"));
  EXPECT_NE(counted("2001:db8:0:1::5"), counted("2001:db8:0:2::5"));
}

TEST(CommandRate, LaterCommandsWaitAndAllArriveOnceAndInOrderAcrossADrop) {
  Harness game{named_ledger(), {.tick_rate = 10, .limits = {.command_rate = 20}}};
  TestClient& ann = game.join("ann");
  std::vector<int> sent(100);
  std::iota(sent.begin(), sent.end(), 0);
  for (const int amount : sent) ann.send(ledger::Enter{amount});
  game.tick();
  EXPECT_EQ(ann.acked(), 20U);
  game.tick(10);
  EXPECT_NEAR(static_cast<double>(ann.acked()), 40, 1);
  ann.drop();
  ASSERT_TRUE(game.tick_until([&] { return ann.acked() == 100; }));
  EXPECT_GE(game.room().tick(), 40U);
  EXPECT_EQ(ledger::entries_of(ann), sent);
}

struct Branch {
  std::vector<Branch> branches;
};
BOOST_DESCRIBE_STRUCT(Branch, (), (branches))

TEST(CommandNesting, ADeeperCommandIsRejectedWithTheLimit) {
  Schema schema{"tree"};
  schema.command<Branch>("Branch");
  Harness game{schema,
               [](Room& room) { room.on_command([](Player, const Branch&) {}); },
               {.limits = {.command_nesting = 3}}};
  TestClient& ann = game.join("ann");
  std::vector<std::pair<std::uint64_t, std::string>> rejected;
  ann.on_rejected(
      [&](std::uint64_t command, std::string_view why) { rejected.emplace_back(command, why); });
  Branch tree;
  for (int depth = 1; depth <= 4; ++depth) {
    ann.send(tree);
    Branch taller;
    taller.branches.push_back(std::move(tree));
    tree = std::move(taller);
  }
  game.tick();
  EXPECT_THAT(rejected, testing::ElementsAre(testing::Pair(4, HasSubstr("more than 3 levels"))));
}

}  // namespace
}  // namespace tickwire::test
