#include <csignal>
#include <tickwire/bots.hpp>

#include "quic_game.hpp"
#include "support/programs.hpp"
#include "udp_relay.hpp"

namespace tickwire::test {
namespace {

// Fails the test if the client reconnects, is skipped or is out of sync.
void expect_unbroken(Client& client) {
  client.on_state([](ClientState state) { EXPECT_EQ(state, ClientState::closed); });
  client.on_skip([](std::uint64_t first, std::uint64_t) { ADD_FAILURE() << "skipped " << first; });
  client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
}

TEST(Quic, PlayersOfManyRoomsSendLargeCommandsAndLeave) {
  RunningServer server{named_ledger(), with_quic({.rooms = {.limit = 3}})};
  std::vector<std::unique_ptr<Client>> clients;
  for (const char* room : {"/a", "/b", "/c", "/a"}) {
    clients.push_back(connect_by(ledger::schema(), udp_address(server) + room, {.name = "ann"}));
    expect_unbroken(*clients.back());
  }
  EXPECT_TRUE(metric_reaches(server, "quic_connections", 4));
  const std::string text(60'000, 'r');
  for (const auto& client : clients) {
    for (int i = 0; i < 6; ++i) client->send(ledger::Remark{text});
  }
  for (const auto& client : clients) {
    poll_until(*client, [&] { return client->acked() == 6; });
    EXPECT_TRUE(remark_of(*client) == text);
  }
  clients.resize(1);
  poll_until(*clients[0], [&] {
    return clients[0]->registry().query(all_of<ledger::Ledger>()).entities().size() == 1;
  });
  EXPECT_TRUE(metric_reaches(server, "quic_connections", 1));
  EXPECT_TRUE(metric_reaches(server, "connections", 2));
}

TEST(Quic, AnAddressCanAskForABadLink) {
  RunningServer server{chatter(400), with_quic({.room = {.checksum_interval = 1}})};
  const auto client = connect_by(chatter().schema, udp_address(server) + "?loss=0.05&latency=80",
                                 {.timeout = 1min});
  expect_unbroken(*client);
  poll_until(*client, [&] { return client->round_trip_time() > 0ms; });
  EXPECT_GE(client->round_trip_time(), 80ms);
  // Only a link that loses packets gets parity.
  poll_until(*client, [&] { return metric_of(server, "parity_bytes_total") > 0; });
  EXPECT_EQ(client->transport(), "udp");
}

TEST(Quic, AnOutageOfTwoSecondsCostsNoTickAndNoConnection) {
  RunningServer server{chatter(400), with_quic({.room = {.checksum_interval = 1}})};
  UdpRelay relay{server->port()};
  const auto client = connect_by(chatter().schema, relay.address(), {.timeout = 1min});
  expect_unbroken(*client);
  Client clock{chatter().schema, server->address()};
  await_ticks(clock, 10);
  relay.dead = true;
  await_ticks(clock, 120);
  client->poll();
  EXPECT_LT(client->tick(), clock.tick() - 60);
  relay.dead = false;
  poll_until(*client, [&] { return client->tick() > clock.tick() + 10; });
}

TEST(Quic, AClientWhoseAddressChangesKeepsItsConnection) {
  RunningServer server{named_ledger(), with_quic()};
  UdpRelay relay{server->port()};
  const auto ann = connect_by(ledger::schema(), relay.address(), {.name = "ann", .timeout = 1min});
  expect_unbroken(*ann);
  for (const char* host : {"127.0.0.1", "127.0.0.2", "127.0.0.3", "127.0.0.1", "127.0.0.4"}) {
    await_ticks(*ann, 5);
    relay.move_to(host);
    const std::uint64_t command = ann->send(ledger::Enter{7});
    poll_until(*ann, [&] { return ann->acked() == command; });
  }
  EXPECT_THAT(ledger::entries_of(*ann), testing::SizeIs(5));
}

TEST(Quic, AClientFallsBackToTcpWhetherUdpIsRefusedOrSwallowed) {
  RunningServer server{named_ledger()};
  const auto play = [&] {
    Client ann{ledger::schema(), udp_address(server), {.name = "ann"}};
    ann.send(ledger::Enter{1});
    poll_until(ann, [&] { return ann.acked() == 1; });
    return ann.transport();
  };
  EXPECT_EQ(play(), "tcp");

  boost::asio::io_context io;
  boost::asio::ip::udp::socket firewall{io, udp_at(server->port())};
  EXPECT_EQ(play(), "tcp");
  EXPECT_GT(firewall.available(), 0);
  const Finished state = run({TICKWIRE_CLIENT, "state", udp_address(server)});
  EXPECT_EQ(state.status, 0);
  EXPECT_THAT(state.err, HasSubstr("cannot be reached over QUIC, so this is tcp://"));
  EXPECT_THAT([&] { const RunningServer second(chatter(), with_quic({.listen = "off"})); },
              testing::ThrowsMessage<Error>(HasSubstr("QUIC uses the port that TCP listens on")));
}

TEST(Quic, TokensAndLimitsHoldAsOnTcp) {
  const AuthKey key{key_text};
  RunningServer server{
      named_ledger(),
      with_quic({.auth_key = key, .limits = {.clients = 1, .message_bytes = 2000}})};
  const UdpRelay relay{server->port()};
  const ClientOptions allowed{.name = "x", .token = key.sign({.name = "ann"})};
  EXPECT_THAT(refusal_of(ledger::schema(), udp_address(server), {.name = "bob"}),
              RefusedFor("token_missing", "token"));
  const auto ann = connect_by(ledger::schema(), relay.address(), allowed);
  EXPECT_THAT(remark_of(*ann), testing::StartsWith("ann"));
  EXPECT_EQ(refusal_of(ledger::schema(), udp_address(server), allowed).cause, "clients");
  ann->send(ledger::Remark{std::string(3000, 'r')});
  EXPECT_EQ(await_close(*ann).cause, "message_bytes");
  EXPECT_TRUE(metric_reaches(server, "quic_connections", 0));
}

// Its acknowledgements alone are more than that rate allows.
TEST(Quic, TheRateOfBytesStopsAFloodAndNotADownload) {
  Simulation game = chatter(30'000);
  game.schema.command<ledger::Remark>("Remark");
  RunningServer server{game, with_quic({.limits = {.message_bytes = 2000, .byte_rate = 3000}})};
  const auto ann = connect_by(game.schema, udp_address(server), {.name = "ann"});
  await_ticks(*ann, 60);
  for (int i = 0; i < 100; ++i) ann->send(ledger::Remark{std::string(1000, 'r')});
  EXPECT_EQ(await_close(*ann).cause, "byte_rate");
}

TEST(Quic, AClientThatStopsReadingIsSkippedAndGoesOn) {
  RunningServer server{chatter(200'000), with_quic()};
  const auto client = connect_by(chatter().schema, udp_address(server), {.timeout = 1min});
  bool skipped = false;
  client->on_skip([&](std::uint64_t, std::uint64_t) { skipped = true; });
  ASSERT_TRUE(server.logs("it reads too slowly"));
  poll_until(*client, [&] { return skipped; });
}

TEST(Quic, AVanishedClientIsDropped) {
  RunningServer server{named_ledger(),
                       with_quic({.limits = {.idle_time = 2500ms, .drain_time = 200ms}})};
  UdpRelay relay{server->port()};
  const auto ann = connect_by(ledger::schema(), relay.address(), {.name = "ann"});
  await_ticks(*ann, 2);
  relay.dead = true;
  EXPECT_TRUE(server.logs("heartbeats stopped"));
  EXPECT_TRUE(metric_reaches(server, "quic_connections", 0));
}

TEST(Quic, APlayerOutlastsARestartAndIsToldOfAStop) {
  const ScratchFolder folder;
  std::optional<RunningServer> server(std::in_place, named_ledger(),
                                      with_quic({.room = {.save = folder / "world"}}));
  const std::string listen = "127.0.0.1:" + std::to_string((*server)->port());
  const auto ann = connect_by(ledger::schema(), udp_address(*server), {.name = "ann"});
  ann->send(ledger::Enter{1});
  poll_until(*ann, [&] { return ann->acked() == 1; });
  (*server)->stop();
  server->join();
  EXPECT_THAT(server->log(), Not(HasSubstr("did not close in time")));

  server.emplace(named_ledger(), with_quic({.listen = listen, .room = {.save = folder / "world"}}));
  ann->send(ledger::Enter{2});
  poll_until(*ann, [&] { return ann->acked() == 2; });
  EXPECT_THAT(ledger::entries_of(*ann), testing::ElementsAre(1, 2));
  EXPECT_EQ(ann->transport(), "udp");
}

TEST(Quic, BotsThatLosePacketsGetParityAndEveryAnswer) {
  RunningServer server{named_ledger(), with_quic({.room = {.checksum_interval = 1}})};
  const BotsReport report =
      run_bots(udp_address(server), {.count = 4, .duration = 2s, .latency = 60ms, .loss = 0.1});
  EXPECT_TRUE(report) << report;
  EXPECT_GT(report.on_quic, 0);
  EXPECT_GT(metric_of(server, "parity_bytes_total"), 0);
  EXPECT_THAT([&] { run_bots(server->address(), {.loss = 0.1}); },
              testing::ThrowsMessage<Error>(HasSubstr("loss needs a udp:// or quic:// address")));
}

TEST(Quic, TheProgramsRunAndReplayOverIt) {
  const ScratchFolder folder;
  const ProcessOptions here{.environment = {{"TICKWIRE_LISTEN", "127.0.0.1:0"}},
                            .folder = folder.path()};
  const auto watch = [](Process& server) {
    const std::string address = "udp://" + server.read_address();
    EXPECT_EQ(server.read_line(), "listening on " + address);
    const Finished watched = run({TICKWIRE_CLIENT, "watch", address, "--json"});
    EXPECT_EQ(watched.status, 0) << watched.err;
    return lines_of(watched.out).size();
  };
  Process live{{TICKWIRE_SERVER, "run", "orbits", "--quic", "--lockstep", "--fast", "--wait-for",
                "1", "--ticks", "30", "--record", "match"},
               here};
  EXPECT_EQ(watch(live), 31);
  EXPECT_EQ(live.wait().status, 0);
  Process replay{{TICKWIRE_SERVER, "replay", "match", "--quic"}, here};
  const std::string address = "udp://" + replay.read_address();
  const Finished state = run({TICKWIRE_CLIENT, "state", address, "--tick", "30"});
  EXPECT_EQ(state.out, run({TICKWIRE_CLIENT, "state", folder / "match", "--tick", "30"}).out);
  replay.signal(SIGTERM);
  EXPECT_EQ(replay.wait().status, 0);
}

}  // namespace
}  // namespace tickwire::test
