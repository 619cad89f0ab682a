#include "net/quic/quic.hpp"
#include "server/admission/guarded_game.hpp"
#include "support/certificates.hpp"

namespace tickwire::test {
namespace {

class Tls : public testing::Test {
 protected:
  ServerOptions serving(const std::string& name) const {
    return {.http = "127.0.0.1:0",
            .tls_cert = folder / (name + ".pem"),
            .tls_key = folder / (name + ".key"),
            .quic = detail::quic_is_built()};
  }

  static std::vector<std::string> addresses(RunningServer& server, const std::string& host) {
    const std::string authority = host + ":" + std::to_string(server->port());
    std::vector<std::string> all{"tls://" + authority,
                                 "wss://" + host + ":" + std::to_string(server->http_port())};
    if (detail::quic_is_built()) all.push_back("quic://" + authority);
    return all;
  }

  ScratchFolder folder;
  std::string authority = issue_certificate(folder, "authority", "DNS:authority.test");
  std::string own = issue_certificate(folder, "server", "DNS:localhost,IP:127.0.0.1", "authority");
};

TEST_F(Tls, CarriesPlayersOverEveryPort) {
  RunningServer server{named_ledger(), serving("server")};
  EXPECT_THAT(server->address(), testing::StartsWith("tls://"));
  EXPECT_THAT(server->http_address(), testing::StartsWith("https://"));
  for (const char* host : {"localhost", "127.0.0.1"}) {
    for (const std::string& address : addresses(server, host)) {
      SCOPED_TRACE(address);
      const auto client = connect_by(ledger::schema(), address, {.name = "ann", .ca = authority});
      Client& ann = *client;
      const std::string text(60'000, 'r');
      ann.send(ledger::Remark{text});
      poll_until(ann, [&] { return ann.acked() == 1; });
      EXPECT_EQ(remark_of(ann), text);
    }
  }
}

TEST_F(Tls, CarriesALargeSnapshotAndTheReasonForTheEnd) {
  ServerOptions options = serving("server");
  options.rooms.limit = 1;
#ifdef TICKWIRE_SANITIZED
  constexpr std::size_t bytes = 400'000;
#else
  constexpr std::size_t bytes = 5'000'000;
#endif
  RunningServer server{chatter(bytes), options};
  for (const std::string& address : addresses(server, "localhost")) {
    const auto room = server->open_room({.tick_rate = 5});
    const auto connected = connect_by(chatter().schema, address, {.ca = own});
    Client& client = *connected;
    await_ticks(client, 1);
    std::size_t size = 0;
    client.registry().each([&](const std::string& text) { size += text.size(); });
    EXPECT_EQ(size, bytes);
    room->post(42);
    EXPECT_EQ(await_close(client).text, "42");
    while (!server->room_names().empty()) std::this_thread::yield();
  }
}

TEST_F(Tls, AWrongCertificateIsRefusedWithItsReason) {
  issue_certificate(folder, "elsewhere", "DNS:elsewhere.test", "authority");
  issue_certificate(folder, "impostor", "DNS:localhost,IP:127.0.0.1");
  ASSERT_EQ(run({"openssl", "x509", "-in", "impostor.pem", "-key", "impostor.key", "-days", "-1",
                 "-out", "old.pem"},
                {.folder = folder.path()})
                .status,
            0);
  folder.write("old.key", folder.read("impostor.key"));
  struct Case {
    std::string certificate, host, ca, reason;
  };
  for (const Case& each : std::vector<Case>{
           {"elsewhere", "localhost", authority, "certificate is not for the host localhost"},
           {"elsewhere", "127.0.0.1", authority, "certificate is not for the host 127.0.0.1"},
           {"impostor", "localhost", authority, "certificate is not trusted"},
           {"server", "localhost", "", "certificate is not trusted"},
           {"old", "localhost", folder / "old.pem", "certificate has expired"}}) {
    RunningServer server{named_ledger(), serving(each.certificate)};
    for (const std::string& address : addresses(server, each.host)) {
      EXPECT_THAT(refusal_of(ledger::schema(), address, {.name = "ann", .ca = each.ca}).text,
                  HasSubstr(each.reason));
    }
    EXPECT_TRUE(server.logs("(tls)"));
    EXPECT_THAT(server.log(), Not(HasSubstr("joined")));
  }
}

TEST_F(Tls, AClientWithTheWrongSchemeIsToldWhichToWrite) {
  RunningServer secure{named_ledger(), serving("server")};
  EXPECT_THAT(refusal_of(ledger::schema(), "127.0.0.1:" + std::to_string(secure->port())),
              RefusedFor("tls", "write tls://"));
  EXPECT_THAT(
      refusal_of(ledger::schema(), "ws://127.0.0.1:" + std::to_string(secure->http_port())).text,
      HasSubstr("wss://"));
  RunningServer plain{named_ledger(), {.http = "127.0.0.1:0", .quic = detail::quic_is_built()}};
  for (const std::string& address : addresses(plain, "127.0.0.1")) {
    EXPECT_THAT(refusal_of(ledger::schema(), address).text, HasSubstr("does not speak TLS"));
  }
  EXPECT_THAT([&] { const Client client(ledger::schema(), plain->address(), {.ca = authority}); },
              testing::ThrowsMessage<Error>(HasSubstr("is not encrypted")));
}

TEST_F(Tls, TheProgramsTakeTheirFilesAndNameTheWrongOne) {
  const auto serve = [&](const std::string& certificate, const std::string& key) {
    return Process({TICKWIRE_SERVER, "run", "orbits", "--listen", "127.0.0.1:0", "--tls-cert",
                    certificate, "--tls-key", key},
                   {.folder = folder.path()});
  };
  EXPECT_THAT(serve("server.pem", "authority.key").wait().err,
              HasSubstr("authority.key: this is not the key of the certificate in server.pem"));
  EXPECT_THAT(serve("absent.pem", "server.key").wait().err,
              HasSubstr("absent.pem: cannot read it"));
  Process server = serve("server.pem", "server.key");
  const std::string line = server.read_line();
  ASSERT_THAT(line, testing::StartsWith("listening on tls://"));
  const std::string address = line.substr(line.find("tls://"));
  EXPECT_EQ(run({TICKWIRE_CLIENT, "state", address, "--ca", authority}).status, 0);
  EXPECT_EQ(run({TICKWIRE_CLIENT, "bots", address, "--ca", authority, "--duration", "0.2"}).status,
            0);
  const Finished untrusting = run({TICKWIRE_CLIENT, "state", address});
  EXPECT_EQ(untrusting.status, 1);
  EXPECT_THAT(untrusting.err, HasSubstr("--ca"));
}

}  // namespace
}  // namespace tickwire::test
