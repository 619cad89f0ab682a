#include <csignal>
#include <filesystem>

#include "identity_provider.hpp"
#include "net/quic/quic.hpp"
#include "server/admission/guarded_game.hpp"
#include "support/certificates.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

class Renewal : public ServerProgramTest {
 protected:
  void install(const std::string& certificate, const std::string& key) const {
    folder.write("live.pem", folder.read(certificate + ".pem"));
    folder.write("live.key", folder.read(key + ".key"));
  }

  std::string old_one = issue_certificate(folder, "old");
  std::string new_one = issue_certificate(folder, "new");
};

TEST_F(Renewal, ANewCertificateServesEveryPortAndNobodyIsDropped) {
  install("old", "old");
  RunningServer server{named_ledger(),
                       {.http = "127.0.0.1:0",
                        .tls_cert = folder / "live.pem",
                        .tls_key = folder / "live.key",
                        .quic = detail::quic_is_built()}};
  Words addresses{server->address(), "wss://127.0.0.1:" + std::to_string(server->http_port())};
  if (detail::quic_is_built())
    addresses.push_back("quic://127.0.0.1:" + std::to_string(server->port()));
  std::vector<std::unique_ptr<Client>> players;
  const auto join_trusting = [&](const std::string& certificate) {
    for (const std::string& address : addresses) {
      players.push_back(connect_by(ledger::schema(), address, {.name = "ann", .ca = certificate}));
    }
  };
  join_trusting(old_one);

  install("new", "old");
  EXPECT_THAT([&] { server->reload(); },
              testing::ThrowsMessage<Error>(HasSubstr("this is not the key of the certificate")));
  join_trusting(old_one);

  install("new", "new");
  server->reload();
  join_trusting(new_one);
  for (const std::string& address : addresses) {
    EXPECT_THAT(refusal_of(ledger::schema(), address, {.ca = old_one}).text,
                HasSubstr("not trusted"));
  }
  for (const auto& player : players) {
    player->send(ledger::Remark{"still here"});
    poll_until(*player, [&] { return player->acked() == 1; });
  }
  EXPECT_THAT(lines_of(server.log()),
              testing::Contains(HasSubstr("joined")).Times(int(players.size())));
  EXPECT_THAT(server.log(), Not(HasSubstr("connection lost")));
}

TEST_F(Renewal, SighupReadsEveryFileAndABadOneCostsOnlyItself) {
  IdentityProvider provider{folder};
  install("old", "old");
  folder.write("keys", folder.read("ec.pem"));
  folder.write("secret", key_text);
  // nohup ignores the signal, which must not keep the server from taking it.
  Process server{{"nohup", TICKWIRE_SERVER, "run", "orbits", "--tls-cert", "live.pem", "--tls-key",
                  "live.key", "--auth-public-key", "keys", "--auth-key", "secret"},
                 options};
  const std::string line = server.read_line();
  const std::string address = line.substr(line.find("tls://"));
  const auto token = [&](const char* key, const char* algorithm) {
    return provider.sign(key, algorithm, {{"role", "spectator"}});
  };
  const auto gets_in = [&](const std::string& with, const std::string& certificate) {
    return run(client({"state", address, "--token", with, "--ca", certificate})).status == 0;
  };
  const Words earlier{token("ec", "ES256"), token("secret", "HS256")};
  Process watcher{client({"watch", address, "--json", "--token", earlier[0], "--ca", old_one,
                          "--reconnect-for", "0"})};
  watcher.read_line();

  install("new", "new");
  folder.write("keys", "<html>502 Bad Gateway</html>");
  server.signal(SIGHUP);
  server.wait_for_log("keys: this is neither PEM nor JWKS, in UTF-8; the server keeps the keys");
  for (const std::string& each : earlier) EXPECT_TRUE(gets_in(each, new_one));

  std::filesystem::remove(folder / "live.pem");
  folder.write("keys", folder.read("next.jwk"));
  folder.write("secret", key_text + " and new");
  server.signal(SIGHUP);
  server.wait_for_log("the server keeps the certificate that it had");
  for (const std::string& each : earlier) EXPECT_FALSE(gets_in(each, new_one));
  EXPECT_TRUE(gets_in(token("next", "ES256"), new_one));
  EXPECT_TRUE(gets_in(token("secret", "HS256"), new_one));

  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
  EXPECT_EQ(watcher.wait().status, 0);
}

TEST_F(Renewal, AKeyFromAPipeIsKept) {
  Process server{
      {"bash", "-c", R"(exec "$0" run orbits --auth-key <(echo "$1"))", TICKWIRE_SERVER, key_text},
      options};
  const std::string address = server.read_address();
  server.signal(SIGHUP);
  server.wait_for_log("a pipe is read only once");
  const std::string token = AuthKey(key_text).sign({.name = "ann", .role = Role::spectator});
  EXPECT_EQ(run(client({"state", address, "--token", token})).status, 0);
}

}  // namespace
}  // namespace tickwire::test
