#include <gmock/gmock.h>

#include <csignal>

#include "games/stash.hpp"
#include "games/witness.hpp"
#include "nats_server.hpp"
#include "relay/publisher.hpp"
#include "replication/codec/framing.hpp"
#include "support/raw_client.hpp"
#include "support/running_server.hpp"
#include "tickwire/v1/relay.pb.h"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {
namespace {

using detail::NatsUrl;
using testing::HasSubstr;
using testing::Not;

TEST(Publishing, MessagesFitThePayloadLimitAndRetentionIsBounded) {
  const ScratchFolder folder;
  const NatsServer nats("max_payload: 700");
  Listening origin({"run", "swarm", "--set", "entities=1500", "--publish", nats.url(), "--ticks",
                    "6", "--wait-for", "1", "--record", folder / "origin"});
  const Listening relay({"relay", nats.url()});
  Process watch({TICKWIRE_CLIENT, "watch", relay.address, "--json", "--encoding", "plain"});
  watch.read_line();
  printed_state(origin.address);
  EXPECT_EQ(origin.process.wait().status, 0);
  EXPECT_EQ(watch.wait().out, run({TICKWIRE_CLIENT, "replay", folder / "origin", "--json"}).out);

  const std::vector<std::string> payloads = nats.whole_run();
  EXPECT_GT(payloads.size(), 100);
  EXPECT_THAT(payloads, testing::Each(testing::SizeIs(testing::Le(700))));
  EXPECT_THAT(nats.stream_settings(), testing::AllOf(HasSubstr(R"("max_bytes":1073741824)"),
                                                     HasSubstr(R"("max_age":900000000000)")));
}

TEST(Publishing, OnlyWhatASpectatorSeesIsPublished) {
  const NatsServer nats;
  {
    Harness harness(quarry::simulation(), {.last_tick = 40, .publish = nats.url()});
    quarry::play(harness, {&harness.connect({.name = "annabelle", .join = quarry::Crew{1}})}, 1,
                 40);
  }
  std::string stream;
  for (const std::string& payload : nats.whole_run()) {
    v1::RelayMessage message;
    ASSERT_TRUE(message.ParseFromString(payload));
    EXPECT_EQ(message.version(), 1);
    stream += message.frames();
  }
  EXPECT_THAT(stream, HasSubstr("Pouch"));
  for (const char* secret : {"annabelle", "Drift", "Gift", "too deep"}) {
    EXPECT_THAT(stream, Not(HasSubstr(secret)));
  }
  detail::FrameReader frames(stream.size());
  frames.append(stream);
  while (const auto frame = frames.next()) {
    v1::ServerMessage message;
    detail::parse_frame(*frame, message);
    EXPECT_TRUE(message.has_welcome() || message.has_tick() || message.has_close());
    EXPECT_FALSE(message.tick().has_acked() || message.tick().has_me());
    EXPECT_EQ(message.tick().compact(), "") << "a relay of version 1.0 cannot read that";
  }
}

// Returns the bytes that were published.
std::size_t relay_stash(std::uint32_t format) {
  const NatsServer nats;
  RunningServer origin(stash::simulation(), {.room = {.tick_rate = 200,
                                                      .last_tick = 60,
                                                      .wait_for = 1,
                                                      .publish = nats.url(),
                                                      .publish_format = format}});
  const Listening relay({"relay", nats.url()});
  RawClient old(relay.address);
  old.say_hello();
  old.read_tick();
  Process today({TICKWIRE_CLIENT, "watch", relay.address, "--json"});
  today.read_line();
  const Finished direct = run({TICKWIRE_CLIENT, "watch", origin->address(), "--json"});
  EXPECT_EQ(today.wait().out, direct.out);
  old.read_to_end();
  EXPECT_FALSE(old.heard_compact());
  EXPECT_EQ(old.state(), printed_state(relay.address));
  std::size_t bytes = 0;
  for (const std::string& payload : nats.whole_run()) bytes += payload.size();
  return bytes;
}

TEST(Publishing, EitherFormatReachesOldAndNewSpectatorsAndTheSecondIsSmaller) {
  EXPECT_LT(relay_stash(2), relay_stash(1) / 3);
}

TEST(Publishing, AStalledNatsGetsABoundedQueueAndThenAKeyframe) {
  const NatsServer nats;
  nats.signal(SIGSTOP);
  detail::Publisher publisher(NatsUrl::parse(nats.url()), detail::make_logger("off"));
  const auto room = std::make_shared<detail::Publication>(
      detail::Publication{detail::RoomSubjects("default"), 1, 0, "welcome"});
  publisher.add_keyframe(room, {detail::Format::packed, {}, {0, true}});
  const std::string delta(std::size_t{1} << 20U, 'x');
  std::size_t offered = 0;
  for (; publisher.in_step(*room) && offered < 100; ++offered) publisher.add_delta(room, delta);
  EXPECT_LE(offered, detail::Publisher::queue_bytes / delta.size() + 1);
  EXPECT_FALSE(publisher.takes_keyframe());

  nats.signal(SIGCONT);
  publisher.add_end(room, std::nullopt, "close");
  while (!publisher.takes_keyframe()) std::this_thread::yield();
  EXPECT_FALSE(publisher.in_step(*room));
  publisher.add_keyframe(room, {detail::Format::packed, {}, {0, true}});
  EXPECT_TRUE(publisher.in_step(*room));
}

TEST(Publishing, ARoomTicksWhileNatsIsStalled) {
  const NatsServer nats;
  RunningServer origin(
      chatter(100'000),
      {.room = {.last_tick = 1000, .fast = true, .wait_for = 1, .publish = nats.url()}});
  const Listening relay({"relay", nats.url()});
  Client client(Schema{"chatter"}, relay.address);
  while (client.state() == ClientState::connecting) client.wait(std::chrono::seconds{1});
  nats.signal(SIGSTOP);
  // This lets 100 MB of ticks run, and the room ends before NATS has taken any.
  printed_state(origin->address());
  ASSERT_TRUE(origin.logs("ended at tick 1000"));
  nats.signal(SIGCONT);
  bool skipped = false;
  client.on_skip([&](std::uint64_t, std::uint64_t) { skipped = true; });
  while (client.wait(std::chrono::seconds{1})) {
  }
  EXPECT_EQ(client.close_reason()->code, CloseCode::finished);
  EXPECT_EQ(client.tick(), 1000);
  EXPECT_TRUE(skipped);
}

TEST(Publishing, CredentialsAreUsedAndNeverLogged) {
  const NatsServer nats(R"(authorization { user: "keeper", password: "open/sesame,%@" })");
  const auto stop = [](Listening& program) {
    program.process.signal(SIGTERM);
    const Finished finished = program.process.wait();
    EXPECT_EQ(finished.status, 0);
    EXPECT_THAT(finished.err, HasSubstr("nats://127.0.0.1:"));
    EXPECT_THAT(finished.err + finished.out, Not(testing::ContainsRegex("sesame|keeper")));
  };
  const std::string url = nats.url("keeper:open/sesame%2C%25@@");
  Listening origin({"run", "orbits", "--publish", url, "--log-level", "trace"});
  Listening relay({"relay", url, "--log-level", "trace"});
  Listening refused({"relay", nats.url("keeper:close-sesame@"), "--log-level", "trace"});
  EXPECT_THAT(printed_state(relay.address), HasSubstr("entities"));
  refused.process.wait_for_log("Authorization Violation");
  for (Listening* program : {&origin, &relay, &refused}) stop(*program);
}

TEST(Publishing, AMalformedUrlIsWrongUsageAndIsNotRepeated) {
  for (const char* url : {"nats://ann:sesame", "http://ann:sesame@127.0.0.1", "nats://sesame,x@",
                          "nats://ann:sesame%@127.0.0.1", "nats://ann:sesame@127.0.0.1:0"}) {
    EXPECT_THAT(error_of([&] { return NatsUrl::parse(url); }),
                testing::AllOf(HasSubstr("the NATS URL"), Not(HasSubstr("sesame"))));
  }
  for (const Finished& result :
       {run({TICKWIRE_SERVER, "relay", "nats://ann:sesame", "--listen", "127.0.0.1:0"}),
        run({TICKWIRE_SERVER, "run", "orbits", "--publish", "nats://ann:sesame", "--listen",
             "off"})}) {
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("the NATS URL"), Not(HasSubstr("sesame"))));
  }
  EXPECT_EQ(NatsUrl::parse(" localhost\r\n").name(), "nats://localhost:4222");
  const NatsUrl cluster = NatsUrl::parse("tls://sesame@[::1]/, TLS://sesame@b:1");
  EXPECT_EQ(cluster.name(), "tls://[::1]:4222,tls://b:1");
  EXPECT_EQ(cluster.user, "sesame");
}

TEST(Publishing, ARoomsNameIsNeverTakenForASubject) {
  EXPECT_EQ(detail::RoomSubjects("Final_2-b").key, "tickwire.Final_2-b.key");
  EXPECT_EQ(detail::RoomSubjects("*.> %\r\n\xc3").both, "tickwire.%2A%2E%3E%20%25%0D%0A%C3.*");
  EXPECT_EQ(detail::RoomSubjects("").more, "tickwire.default.more");
  EXPECT_THAT(error_of([] { return detail::RoomSubjects(std::string(257, 'a')); }),
              HasSubstr("at most 256 bytes"));
}

}  // namespace
}  // namespace tickwire::test
