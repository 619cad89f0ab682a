#include <gmock/gmock.h>

#include <deque>
#include <future>

#include "support/raw_client.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr int small_buffer = 8192;

TEST(Connections, AForeignPeerIsToldWhyAndTheRoomGoesOn) {
  RunningServer server{chatter()};
  for (const std::string& greeting :
       {std::string("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        std::string("SSH-2.0-client\r\n") + std::string(300'000, 'x')}) {
    RawClient foreign{server->address()};
    foreign.write(greeting);
    EXPECT_THAT(foreign.read_to_end().reason(), HasSubstr("this is a Tickwire server"));
  }
  RawClient client{server->address()};
  client.say_hello();
  const std::uint64_t first = client.read_tick();
  EXPECT_EQ(client.read_tick(), first + 1);
}

TEST(Connections, ASilentPeerIsClosed) {
  RunningServer server{chatter(), {.limits = {.handshake_time = 50ms}}};
  EXPECT_EQ(RawClient{server->address()}.read_to_end().code(), v1::Close::CODE_IDLE);
}

TEST(Connections, AMessagePastTheLimitIsRefused) {
  RunningServer server{chatter(), {.limits = {.message_bytes = 100}}};
  RawClient client{server->address()};
  v1::ClientMessage message;
  message.mutable_hello()->set_build(std::string(200, 'x'));
  client.send(message);
  EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_PROTOCOL);
}

TEST(Connections, AStalledReaderIsSkippedAheadAndEndsWithAnExactMirror) {
  RunningServer server{
      chatter(16'000),
      {.room = {.tick_rate = 250, .checksum_interval = 1, .limits = {.queued_bytes = 200'000}},
       .limits = {.drain_time = 60s}}};
  RawClient stalled{server->address(), small_buffer};
  stalled.say_hello();
  const std::uint64_t first = stalled.read_tick();
  ASSERT_TRUE(server.logs("reads too slowly"));

  RawClient keen{server->address()};
  keen.say_hello();
  for (int tick = 0; tick < 20; ++tick) keen.read_tick();
  auto keen_done = std::async(std::launch::async, [&] { keen.read_to_end(); });
  while (stalled.snapshots() < 2) stalled.read_tick();
  EXPECT_GT(stalled.tick() - first, static_cast<std::uint64_t>(stalled.ticks()));
  // The kernel holds little besides what the session has queued.
  EXPECT_LT(stalled.ticks(), 50);

  stalled.read_tick();
  server->stop();
  stalled.read_to_end();
  keen_done.get();
  EXPECT_EQ(stalled.state(), keen.state());
}

TEST(Connections, AFastRoomWaitsForASlowReaderWhoseHeartbeatsCostItNothing) {
  RunningServer server{
      chatter(16'000),
      {.room = {.last_tick = 200, .fast = true, .wait_for = 1, .limits = {.queued_bytes = 200'000}},
       .limits = {.drain_time = 60s}}};
  RawClient client{server->address(), small_buffer};
  client.say_hello();
  for (std::uint64_t tick = 0; tick <= 200; ++tick) {
    ASSERT_EQ(client.read_tick(), tick);
    client.ping();
  }
  EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_FINISHED);
  EXPECT_EQ(client.snapshots(), 1);
}

TEST(Connections, ALargeSnapshotArrivesWhileTheRoomIsHeld) {
  RunningServer server{chatter(6'000'000), {.room = {.wait_for = 2}}};
  RawClient client{server->address()};
  client.say_hello();
  EXPECT_EQ(client.read_tick(), 0U);
  EXPECT_GT(client.state().size(), 6'000'000U);
}

TEST(Connections, AClientThatNeverReadsCannotKeepAStoppedServerAlive) {
  RunningServer server{chatter(2'000'000),
                       {.room = {.wait_for = 2}, .limits = {.drain_time = 50ms}}};
  const RawClient stalled{server->address(), small_buffer};
  stalled.say_hello();
  ASSERT_TRUE(server.logs("joined"));
  server->stop();
  EXPECT_NO_THROW(server.join());
}

TEST(Connections, AClientThatVanishesNoLongerHoldsTheRoom) {
  RunningServer server{chatter(), {.room = {.last_tick = 5, .lockstep = true, .wait_for = 1}}};
  {
    RawClient client{server->address()};
    client.say_hello();
    client.read_tick();
    client.answer();
    client.read_tick();
  }
  server.join();
  EXPECT_EQ(server->room().tick(), 5U);
  EXPECT_THAT(server.log(), HasSubstr("connection lost"));
}

TEST(Connections, PastTheLimitAClientWaitsForAPlace) {
  RunningServer server{chatter(), {.limits = {.connections = 2}}};
  std::deque<RawClient> clients;
  for (int i = 0; i < 3; ++i) clients.emplace_back(server->address()).say_hello();
  while (clients[1].ticks() < 5) clients[1].read_tick();
  EXPECT_THAT(server.log(), HasSubstr("the limit of connections is reached"));
  const std::uint64_t freed_at = clients[1].tick();
  clients.pop_front();
  EXPECT_GE(clients.back().read_tick(), freed_at);
}

}  // namespace
}  // namespace tickwire::test
