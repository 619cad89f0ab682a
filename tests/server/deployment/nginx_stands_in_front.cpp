#include <filesystem>

#include "server/admission/guarded_game.hpp"
#include "server/web/web_peer.hpp"
#include "support/certificates.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

const std::string nginx_script = TICKWIRE_SOURCE_DIR "/tests/support/nginx.py";

// Each player's remark is the address that the server has for it.
Simulation ledger_of_addresses() {
  Simulation game = named_ledger();
  game.admit = [](Applicant& applicant) {
    if (applicant.role == Role::player) applicant.join_json = Json{{"code", applicant.host}}.dump();
    return std::nullopt;
  };
  return game;
}

class BehindNginx : public testing::Test {
 protected:
  void start(Words edits = {}) {
    std::filesystem::rename(folder / "fullchain.key", folder / "privkey.pem");
    server.emplace(ledger_of_addresses(), options);
    edits.insert(edits.begin(),
                 {TICKWIRE_PYTHON, nginx_script, folder.path().string(),
                  std::to_string((*server)->port()), std::to_string((*server)->http_port())});
    nginx.emplace(edits);
    stream = "tls://localhost:" + nginx->read_line();
    web_port = nginx->read_line();
    site = "wss://localhost:" + web_port;
  }

  // The whole answer, as a browser's request gets it.
  std::string get(const std::string& target, const std::string& headers = "") const {
    Process browser{{"openssl", "s_client", "-quiet", "-connect", "127.0.0.1:" + web_port}};
    browser.write("GET " + target + " HTTP/1.1\r\nHost: game.example.com:" + web_port +
                  "\r\nOrigin: https://game.example.com:" + web_port + "\r\nConnection: close\r\n" +
                  headers + "\r\n");
    return browser.wait().out;
  }

  std::string room_at(const std::string& address) const {
    Client client{ledger::schema(), address, ann};
    await_connection(client);
    return client.room_name();
  }

  ScratchFolder folder;
  ClientOptions ann{.name = "ann", .ca = issue_certificate(folder, "fullchain")};
  ServerOptions options{.http = "127.0.0.1:0",
                        .allowed_hosts = {"game.example.com"},
                        .rooms = {.limit = 9},
                        .path_prefix = "/game",
                        .trusted_proxies = {"127.0.0.9"}};
  std::optional<RunningServer> server;
  std::optional<Process> nginx;
  std::string stream;
  std::string web_port;
  std::string site;
};

TEST_F(BehindNginx, ClientsFindTheirRoomsUnderThePrefix) {
  start();
  for (const auto& [path, room] : std::map<std::string, std::string>{{"/game", "default"},
                                                                     {"/game/", "default"},
                                                                     {"/game/final", "final"},
                                                                     {"/game/eu/1", "eu/1"},
                                                                     {"/game%2Fold", "old"},
                                                                     {"/game/a%20b", "a b"},
                                                                     {"/game/game", "game"}}) {
    EXPECT_EQ(room_at(site + path), room) << path;
  }
  EXPECT_EQ(room_at(stream + "/eu/1"), "eu/1");
  EXPECT_EQ(room_at(stream + "/gamers"), "gamers");
}

TEST_F(BehindNginx, AProxyMayStripThePrefixItself) {
  start({"location ~ ^/game(/|$)", "location /game/", ":7778;", ":7778/;"});
  EXPECT_EQ(room_at(site + "/game/"), "default");
  EXPECT_EQ(room_at(site + "/game/final"), "final");
  EXPECT_THAT(get("/game/stats?room=final"), HasSubstr(R"("name":"final")"));
  EXPECT_THAT(get("/game/play?room=final"), HasSubstr("Location: /game/play/?room=final\r\n"));
}

TEST_F(BehindNginx, PathsAreAnsweredUnderThePrefix) {
  start();
  EXPECT_THAT(get("/game/"), HasSubstr("200 OK"));
  EXPECT_THAT(get("/game?room=a"), HasSubstr("Location: /game/?room=a\r\n"));
  EXPECT_THAT(get("/game/healthz"), testing::EndsWith("running\n"));
  EXPECT_THAT(get("/game/rooms"), HasSubstr(R"({"rooms":[]})"));
  EXPECT_THAT(get("/game/eu/webtransport"), testing::EndsWith("{}\n"));
  EXPECT_THAT(get("/game/metrics"), HasSubstr("404 Not Found"));
  EXPECT_EQ(http_get((*server)->http_port(), "/metrics").status, 200);
}

TEST_F(BehindNginx, TheServerLearnsTheClientsAddressOnBothPorts) {
  start();
  for (const std::string& address : {stream, site + "/game/"}) {
    Client client{ledger::schema(), address, ann};
    EXPECT_EQ(remark_of(client), "ann 127.0.0.1") << address;
  }
  // What a client writes there does not reach the server.
  EXPECT_THAT(get("/game/rooms", "X-Forwarded-For: nonsense\r\n"), HasSubstr("200 OK"));
}

TEST_F(BehindNginx, AProxyThatIsNotTrustedIsNotBelieved) {
  options.trusted_proxies = {"127.0.0.10", "10.0.0.0/8"};
  start();
  for (const std::string& address : {stream, site + "/game/"}) {
    Client client{ledger::schema(), address, ann};
    EXPECT_EQ(remark_of(client), "ann 127.0.0.9") << address;
  }
  EXPECT_THAT(server->log(), HasSubstr("its PROXY header is ignored"));
}

TEST_F(BehindNginx, ItsDefaultHostGetsTheRightAdvice) {
  start({"proxy_set_header Host $http_host;", ""});
  EXPECT_THAT(get("/game/viewer.js"), HasSubstr("403 Forbidden"));
  EXPECT_THAT(server->log(), HasSubstr("proxy_set_header Host $http_host"));
}

TEST_F(BehindNginx, ALostUpgradeGetsTheRightAdvice) {
  start({"proxy_set_header Upgrade $http_upgrade;", ""});
  EXPECT_THAT(refusal_of(ledger::schema(), site + "/game/", ann).text,
              HasSubstr("has lost its Upgrade"));
}

TEST_F(BehindNginx, AMissingPrefixGetsTheRightAdvice) {
  options.path_prefix.clear();
  options.rooms = {};
  start();
  EXPECT_THAT(refusal_of(ledger::schema(), site + "/game/default", ann),
              RefusedFor("room", "--path-prefix"));
}

TEST_F(BehindNginx, BotsSignTokensThatFitItsRoomsAndItsAudience) {
  options.auth_key = AuthKey(key_text);
  options.auth_audience = "game";
  options.auth_name_claim = "sub";
  start();
  const Finished bots = run(client({"bots", site + "/game/final", "--ca", ann.ca, "--count", "2",
                                    "--duration", "0.1", "--command-rate", "0", "--auth-key",
                                    folder.write("auth.key", key_text), "--claim", "aud=game"}));
  EXPECT_EQ(bots.status, 0) << bots.err;
  EXPECT_THAT((*server)->room_names(), testing::ElementsAre("final"));
  EXPECT_THAT(server->log(), HasSubstr(R"(joined as "bot1")"));
}

}  // namespace
}  // namespace tickwire::test
