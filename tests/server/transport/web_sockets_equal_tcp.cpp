#include <gmock/gmock.h>

#include <tickwire/client.hpp>

#include "server/web/web_peer.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

const std::string any_port = "127.0.0.1:0";
constexpr int web_socket_buffer = 8192;

std::string web_socket_of(RunningServer& server) {
  return "ws://127.0.0.1:" + std::to_string(server->http_port());
}

CloseReason end_of(Client& client) {
  while (client.wait(1s)) {
  }
  return client.close_reason().value();
}

TEST(WebSockets, ATypedClientSeesEveryTickThatItWouldOverTcp) {
  // A tick is larger than a message.
  const Simulation game = chatter(150'000);
  RunningServer server{game,
                       {.http = any_port, .room = {.last_tick = 20, .fast = true, .wait_for = 2}}};
  const auto follow = [&](const std::string& address) {
    Client client{game.schema, address};
    std::vector<std::string> seen;
    client.on_tick([&](auto&&...) {
      client.registry().each([&](const std::string& text) { seen.push_back(text); });
    });
    EXPECT_EQ(end_of(client).code, CloseCode::finished) << address;
    return seen;
  };
  auto over_tcp = std::async(std::launch::async, follow, server->address());
  const std::vector<std::string> seen = follow(web_socket_of(server) + "/default");
  EXPECT_EQ(seen.size(), 21U);
  EXPECT_TRUE(seen == over_tcp.get());
}

TEST(WebSockets, APlayersCommandsArriveWholeAndItsLeavingIsHeard) {
  Schema schema{"echo"};
  schema.component<std::string>("text");
  schema.command<std::string>("Say");
  const auto set_up = [](Room& room) {
    room.on_command([](Player player, const std::string& text) { player.entity().set(text); });
    room.on_leave([&room](auto&&...) { room.finish("left"); });
  };
  RunningServer server{{schema, set_up}, {.http = any_port}};
  {
    Client client{schema, web_socket_of(server), {.name = "ann"}};
    const std::string speech(30'000, 's');
    client.send(speech);
    while (client.acked() < 1) ASSERT_TRUE(client.wait(1s));
    EXPECT_EQ(client.entity().value().get<std::string>(), speech);
  }
  server.join();
  EXPECT_THAT(server.log(), testing::Not(HasSubstr("connection lost")));
}

TEST(WebSockets, AClientIsToldWhatIsWrongWithItsAddress) {
  const Simulation game = chatter();
  RunningServer server{game, {.http = any_port}};
  const auto refusal = [&](const std::string& address) {
    Client client{game.schema, address};
    return end_of(client).text;
  };
  EXPECT_THAT(refusal(web_socket_of(server) + "/the attic"), HasSubstr("the attic"));
  EXPECT_THAT(refusal("ws://127.0.0.1:" + std::to_string(server->port())),
              HasSubstr("for a TCP port, write tcp://"));
  // 127.1 reaches the loopback, but is not written as an IP address.
  EXPECT_THAT(refusal("ws://127.1:" + std::to_string(server->http_port())),
              testing::AllOf(HasSubstr("HTTP 403"), HasSubstr("--allow-host")));
}

TEST(WebSockets, TheStreamMayBeCutAnywhere) {
  RunningServer server{chatter(), {.http = any_port, .room = {.wait_for = 3}}};
  const std::string hello = WebSocketPeer::hello();
  WebSocketPeer in_messages{server->http_port()};
  for (const char byte : hello) {
    in_messages.send("");
    in_messages.send({&byte, 1});
  }
  EXPECT_EQ(in_messages.read_tick(), 0U);

  WebSocketPeer in_fragments{server->http_port()};
  in_fragments.send(hello.substr(0, 2), WebSocketPeer::binary, false);
  in_fragments.send(hello.substr(2), WebSocketPeer::continuation);
  EXPECT_EQ(in_fragments.read_tick(), 0U);
}

TEST(WebSockets, TextSilenceAndOversizedMessagesAreRefusedWithAReason) {
  RunningServer server{chatter(), {.http = any_port, .limits = {.message_bytes = 20}}};
  WebSocketPeer talker{server->http_port()};
  talker.send("hello", WebSocketPeer::text);
  EXPECT_THAT(talker.read_to_end().reason(), HasSubstr("send binary"));

  WebSocketPeer large{server->http_port()};
  v1::ClientMessage message;
  message.mutable_hello()->set_build(std::string(50, 'x'));
  large.send(detail::frame_of(message));
  EXPECT_EQ(large.read_to_end().code(), v1::Close::CODE_PROTOCOL);

  RunningServer hasty{chatter(), {.http = any_port, .limits = {.handshake_time = 1s}}};
  EXPECT_EQ(WebSocketPeer{hasty->http_port()}.read_to_end().code(), v1::Close::CODE_IDLE);
}

TEST(WebSockets, BothEndsMayCloseAtOnce) {
  RunningServer server{chatter(),
                       {.http = any_port, .room = {.wait_for = 2}, .limits = {.drain_time = 600s}}};
  v1::ClientMessage message;
  message.mutable_leave();
  // Each message more lets the server get a step further with its own close.
  std::string last_words = WebSocketPeer::frame(detail::frame_of(message));
  for (int more = 0; more < 6; ++more, last_words += WebSocketPeer::frame("x")) {
    WebSocketPeer peer{server->http_port()};
    peer.send(WebSocketPeer::hello());
    EXPECT_EQ(peer.read_tick(), 0U);
    peer.write(last_words + WebSocketPeer::frame("", WebSocketPeer::closing));
    EXPECT_THAT(peer.read(1000), testing::EndsWith("\x88\x02\x03\xe8")) << more;
  }
}

TEST(WebSockets, OneThatEndsInTheMiddleOfBadTextIsClosed) {
  RunningServer server{chatter(), {.http = any_port, .limits = {.drain_time = 600s}}};
  WebSocketPeer peer{server->http_port()};
  const std::string frame = WebSocketPeer::frame("a\xff", WebSocketPeer::text);
  peer.write(frame.substr(0, frame.size() - 1));
  EXPECT_THAT(peer.read(1000), HasSubstr("send binary"));
  peer.write(frame.substr(frame.size() - 1));
  peer.hang_up();
  server->stop();
  EXPECT_TRUE(server.ends());
}

TEST(WebSockets, AStalledReaderIsSkippedAheadAndEndsWithAnExactMirror) {
  RunningServer server{
      chatter(16'000),
      {.http = any_port,
       .room = {.tick_rate = 250, .checksum_interval = 1, .limits = {.queued_bytes = 200'000}},
       .limits = {.drain_time = 60s}}};
  WebSocketPeer stalled{server->http_port(), web_socket_buffer};
  stalled.send(WebSocketPeer::hello());
  const std::uint64_t first = stalled.read_tick();
  ASSERT_TRUE(server.logs("reads too slowly"));

  WebSocketPeer keen{server->http_port()};
  keen.send(WebSocketPeer::hello());
  for (int tick = 0; tick < 20; ++tick) keen.read_tick();
  auto keen_done = std::async(std::launch::async, [&] { keen.read_to_end(); });
  std::uint64_t last = first;
  while (stalled.snapshots() < 2) last = stalled.read_tick();
  EXPECT_GT(last - first, static_cast<std::uint64_t>(stalled.ticks()));
  // Beast and the kernel hold little besides what the session has queued.
  EXPECT_LT(stalled.ticks(), 50);

  server->stop();
  stalled.read_to_end();
  keen_done.get();
  EXPECT_EQ(stalled.state(), keen.state());
}

TEST(WebSockets, AClientThatNeverReadsCannotKeepAStoppedServerAlive) {
  RunningServer server{chatter(2'000'000),
                       {.http = any_port, .room = {.wait_for = 2}, .limits = {.drain_time = 50ms}}};
  const WebSocketPeer stalled{server->http_port(), web_socket_buffer};
  stalled.send(WebSocketPeer::hello());
  stalled.read(10'000);
  // The answer to this has to wait behind the stuck write.
  stalled.send("", WebSocketPeer::closing);
  server->stop();
  EXPECT_NO_THROW(server.join());
}

TEST(WebSockets, AStopWaitsForClientsButNotForIdleConnectionsAndFailsTheProbe) {
  RunningServer server{chatter(),
                       {.http = any_port, .limits = {.handshake_time = 1h, .drain_time = 1h}}};
  const std::uint16_t port = server->http_port();
  const HttpPeer idle{port};
  WebSocketPeer first{port};
  WebSocketPeer last{port};
  for (WebSocketPeer* client : {&first, &last}) {
    client->send(WebSocketPeer::hello());
    client->read_tick();
  }
  EXPECT_EQ(http_get(port, "/healthz").status, 200);

  server->stop();
  EXPECT_THAT(first.read_to_end().reason(), HasSubstr("stop"));
  EXPECT_EQ(http_get(port, "/healthz").status, 503);
  EXPECT_EQ(http_get(port, "/", own_host + upgrade_headers).status, 503);
  last.read_to_end();
  server.join();
  EXPECT_THAT(server.log(), testing::Not(HasSubstr("warning")));
}

TEST(WebSockets, BothPortsShareTheLimitOfConnections) {
  const Simulation game = chatter();
  RunningServer server{game, {.http = any_port, .limits = {.connections = 1}}};
  WebSocketPeer first{server->http_port()};
  first.send(WebSocketPeer::hello());
  Client second{game.schema, server->address(), {.timeout = 60s}};
  for (int tick = 0; tick < 10; ++tick) first.read_tick();
  second.poll();
  EXPECT_EQ(second.state(), ClientState::connecting);
  first.hang_up();
  while (second.state() != ClientState::connected) ASSERT_TRUE(second.wait(1s));
}

}  // namespace
}  // namespace tickwire::test
