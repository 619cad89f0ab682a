#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "nats_server.hpp"
#include "relay/nats_client.hpp"
#include "support/certificates.hpp"
#include "support/live_client.hpp"
#include "support/mock_peer.hpp"
#include "support/programs.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Publishes a short match, and expects a relay to show its end. Returns what the publisher logs.
std::string expect_relayed(const std::string& url, Words flags = {}) {
  flags.insert(flags.begin(), {TICKWIRE_SERVER, "run", "orbits", "--listen", "off", "--fast",
                               "--ticks", "100", "--publish", url});
  const Finished origin = run(flags);
  EXPECT_EQ(origin.status, 0);
  const Listening relay({"relay", url});
  EXPECT_EQ(Json::parse(printed_state(relay.address)).at("tick"), 100) << origin.err;
  return origin.err;
}

TEST(NatsLimits, AStreamTakesWhatASmallStoreHas) {
  const NatsServer nats("", "max_file_store: 1G");
  EXPECT_THAT(expect_relayed(nats.url()), HasSubstr("no room for a stream of 1024 MiB"));
  EXPECT_THAT(nats.stream_settings(), HasSubstr(R"("max_bytes":536870912)"));
}

TEST(NatsLimits, OnlyTheFlagChangesAStreamThatExists) {
  const NatsServer nats("", "max_file_store: 1G");
  const auto limit_is = [](int mebibytes) {
    return HasSubstr(R"("max_bytes":)" + std::to_string(mebibytes << 20) + ',');
  };
  expect_relayed(nats.url(), {"--publish-limit", "8"});
  EXPECT_THAT(nats.stream_settings(), limit_is(8));
  EXPECT_THAT(expect_relayed(nats.url()), Not(HasSubstr("warning")));
  EXPECT_THAT(nats.stream_settings(), limit_is(8));
  expect_relayed(nats.url(), {"--publish-limit", "64"});
  EXPECT_THAT(nats.stream_settings(), limit_is(64));
  EXPECT_THAT(expect_relayed(nats.url(), {"--publish-limit", "4096"}),
              HasSubstr("cannot become 4096 MiB: insufficient storage"));
  EXPECT_THAT(nats.stream_settings(), limit_is(64));
}

TEST(NatsLimits, ARelayNamesTheLimitThatIsTooSmallForItsDelay) {
  const NatsServer nats;
  // 3 MB a second, so the stream keeps a third of one.
  RunningServer origin(
      chatter(50'000),
      {.room = {.wait_for = 1, .publish = nats.url(), .publish_limit = std::size_t{1} << 20U}});
  const Listening early({"relay", nats.url(), "--delay", "600"});
  early.process.wait_for_log("reading tickwire.default");
  Client watcher(Schema{"chatter"}, origin->address());
  await_ticks(watcher, 40);
  const Listening late({"relay", nats.url(), "--delay", "20"});
  for (const Listening* relay : {&early, &late}) {
    relay->process.wait_for_log("the stream's limit of 1 MiB keeps only");
    relay->process.wait_for_log("--publish-limit");
  }
  EXPECT_THAT(nats.stream_settings(), HasSubstr(R"("max_bytes":1048576,)"));
}

TEST(NatsLimits, ARelayPullsNoMoreThanItMayAndLeavesNoConsumerBehind) {
  const NatsServer nats("", "limits { max_request_batch: 7 }");
  expect_relayed(nats.url());
  const int of_killed_relay = nats.consumers();
  EXPECT_EQ(of_killed_relay, 1);
  for (int i = 0; i < 5; ++i) EXPECT_GT(nats.whole_run().size(), 100);
  // Each deletion was sent before its connection closed, but NATS may still be at the last.
  EXPECT_LE(nats.consumers(), of_killed_relay + 1);
}

TEST(NatsLimits, ARefusedPullComesWithTheServersExplanation) {
  const NatsServer nats;
  const auto connection = detail::connect_nats(detail::NatsUrl::parse(nats.url()));
  connection->prepare_stream(0);
  connection->begin_reading({.subject = "tickwire.default.*"});
  connection->next();
  nats.delete_stream();
  const auto read_on = [&] {
    while (!connection->next()) {
    }
  };
  EXPECT_THAT(read_on, testing::ThrowsMessage<Error>(HasSubstr("status 409, Consumer Deleted")));
}

TEST(NatsSecurity, APrivateAuthorityAndACredsFileAreUsed) {
  const ScratchFolder folder;
  const std::string authority = issue_certificate(folder, "authority", "DNS:authority.test");
  issue_certificate(folder, "nats", "DNS:localhost,IP:127.0.0.1", "authority");
  const Finished accounts =
      run({TICKWIRE_PYTHON, TICKWIRE_SOURCE_DIR "/tests/server/relay/nats_operator.py",
           folder / "a user.creds"});
  const NatsServer nats(accounts.out + "tls { cert_file: '" + folder / "nats.pem" +
                        "', key_file: '" + folder / "nats.key" + "' }");
  const std::string url = "tls://localhost" + nats.url().substr(nats.url().rfind(':'));
  const std::string creds = "creds=" + folder / "a%20user.creds";
  expect_relayed(url + "?ca=" + authority + '&' + creds);

  for (const auto& [query, reason] :
       std::map<std::string, std::string>{{creds, "unable to get local issuer"},
                                          {"ca=" + authority, "Authorization Violation"},
                                          {"ca=" + folder / "none", "none: cannot read it as PEM"},
                                          {"creds=" + folder / "none", "none: cannot read it"}}) {
    const auto faulty = detail::NatsUrl::parse(std::string(url).append("?").append(query));
    EXPECT_THAT([&] { detail::connect_nats(faulty); },
                testing::ThrowsMessage<Error>(HasSubstr(reason)));
  }
}

TEST(NatsSecurity, AUrlsFilesAreToldFromItsPassword) {
  const auto url = detail::NatsUrl::parse("tls://ann:why?@a,tls://ann:why?@b?creds=c%40d&ca=e\n");
  EXPECT_EQ(url.password, "why?");
  EXPECT_EQ(url.name(), "tls://a:4222,tls://b:4222");
  EXPECT_EQ(url.credentials, "c@d");
  EXPECT_EQ(url.authorities, "e");
  for (const char* text : {"tls://a?", "tls://a?ca=", "tls://a?sesame=1", "nats://a?ca=b"}) {
    EXPECT_THAT([&] { detail::NatsUrl::parse(text); },
                testing::ThrowsMessage<Error>(
                    testing::AllOf(HasSubstr("the NATS URL has a"), Not(HasSubstr("sesame")))));
  }
}

TEST(NatsSecurity, AStalledHandshakeIsReportedAndHoldsUpNoExit) {
  const std::string greeting = R"(INFO {"tls_required":true,"max_payload":1048576})"
                               "\r\n";
  const MockPeer for_origin{MockPeer::Manner::stays, greeting};
  const MockPeer for_relay{MockPeer::Manner::stays, greeting};
  // As a server with handshake_first is, to a client that waits for its greeting.
  const MockPeer silent{MockPeer::Manner::stays};
  Listening origin({"run", "orbits", "--publish", "tls://" + for_origin.address()});
  Listening relay({"relay", "tls://" + for_relay.address()});
  Listening early({"relay", "tls://" + silent.address()});
  early.process.wait_for_log("if it has handshake_first, set that to auto");
  for (Listening* program : {&origin, &relay}) program->process.wait_for_log("has stalled");
  for (Listening* program : {&origin, &relay}) program->process.signal(SIGTERM);
  for (Listening* program : {&origin, &relay}) EXPECT_EQ(program->process.wait().status, 0);
}

TEST(NatsSecurity, AServerThatIsDownLeavesTheOthersInItsList) {
  const NatsServer nats;
  const MockPeer down{MockPeer::Manner::refuses};
  const auto url = detail::NatsUrl::parse("nats://" + down.address() + ',' + nats.url());
  for (int i = 0; i < 8; ++i) EXPECT_NO_THROW(detail::connect_nats(url)->prepare_stream(0));
}

TEST(AnEmbeddedPublisher, IgnoresSigpipeAsTheManualSays) {
  const NatsServer nats;
  const std::string marker = "nats.c makes the whole process ignore SIGPIPE, and calls `srand`";
  std::ifstream page(TICKWIRE_SOURCE_DIR "/docs/guides/relays.md");
  EXPECT_THAT(std::string(std::istreambuf_iterator<char>(page), {}), HasSubstr(marker));
  RunningServer origin(chatter(), {.room = {.last_tick = 1, .publish = nats.url()}});
  nats.whole_run();
  EXPECT_EQ(std::signal(SIGPIPE, SIG_IGN), SIG_IGN);
}

}  // namespace
}  // namespace tickwire::test
