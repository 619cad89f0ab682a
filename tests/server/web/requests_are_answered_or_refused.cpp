#include <gmock/gmock.h>
#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "sample_page.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"
#include "web_peer.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

struct Visit {
  std::string host;
  std::optional<std::string> origin;
  /// Empty if it is let in.
  std::string refusal;
};

void expect_visits(std::uint16_t port, const std::vector<Visit>& visits) {
  for (const Visit& visit : visits) {
    std::string headers = "Host: " + visit.host + "\r\n";
    if (visit.origin) headers.append("Origin: ").append(*visit.origin).append("\r\n");
    SCOPED_TRACE(headers);
    const HttpReply socket = http_get(port, "/default", headers + upgrade_headers);
    EXPECT_EQ(socket.status, visit.refusal.empty() ? 101 : 403);
    EXPECT_THAT(socket.body, HasSubstr(visit.refusal));
    EXPECT_EQ(http_get(port, "/stats", headers).status, visit.refusal.empty() ? 200 : 403);
  }
}

TEST(Http, OnlyTheServersOwnPagesAndProgramsGetIn) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0"}};
  expect_visits(server->http_port(),
                {{"localhost:7778", {}, ""},
                 {"LocalHost:7778", "http://localhost:7778", ""},
                 {"[::1]:9", "http://[::1]:9", ""},
                 {"192.0.2.7:30001", "http://192.0.2.7:30001", ""},
                 {"localhost", "https://localhost", ""},
                 {"localhost:7778", "http://localhost:5173", "--allow-origin"},
                 {"localhost:7778", "http://other.test:7778", "--allow-origin"},
                 {"localhost:7778", "http://localhost:7778.other.test", "--allow-origin"},
                 {"localhost:7778", "http://localhost:7778@other.test", "--allow-origin"},
                 {"localhost:7778", "null", "--allow-origin"},
                 {"localhost:7778", "", "--allow-origin"},
                 {"rebound.test:7778", "http://rebound.test:7778", "--allow-host"},
                 {"rebound.test:7778", {}, "--allow-host"},
                 {"127.0.0.1.rebound.test", {}, "--allow-host"},
                 {"localhost/rebound.test", {}, "--allow-host"}});
  EXPECT_THAT(server.log(), HasSubstr("closed: the Host \"rebound.test:7778\""));
  EXPECT_EQ(http_get(server->http_port(), "/healthz", "Host: any.test\r\n").status, 200);
}

TEST(Http, OptionsLetOtherNamesAndSitesIn) {
  RunningServer server{chatter(),
                       {.http = "127.0.0.1:0",
                        .allowed_hosts = {"Game.test:80"},
                        .allowed_origins = {"HTTPS://Portal.test:443/"}}};
  expect_visits(server->http_port(), {{"game.test:8080", "http://game.test:8080", ""},
                                      {"game.test", "https://portal.test", ""},
                                      {"game.test", "http://portal.test", "--allow-origin"},
                                      {"portal.test", "https://portal.test", "--allow-host"}});
  EXPECT_EQ(http_get(server->http_port(), "/stats", own_host + "Origin: https://portal.test\r\n")
                .headers["Access-Control-Allow-Origin"],
            "https://portal.test");

  RunningServer open{chatter(),
                     {.http = "127.0.0.1:0", .allowed_hosts = {"*"}, .allowed_origins = {"*"}}};
  expect_visits(open->http_port(), {{"any.test", "null", ""}});
}

TEST(Http, BadAndOversizedRequestsAreRefusedAndTheServerGoesOn) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0"}};
  const std::string get = "GET / HTTP/1.1\r\n" + own_host;
  std::string many_headers;
  for (int i = 0; i < 5000; ++i) many_headers += "A: b\r\n";
  const std::vector<std::pair<std::string, int>> cases{
      {WebSocketPeer::hello(), 400},
      {"GET / HTTP/9\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\n\r\n", 400},
      {"GET nowhere HTTP/1.1\r\n" + own_host + "\r\n", 400},
      {get + "Host: other.test\r\n\r\n", 400},
      {get + "Upgrade: websocket\r\nConnection: Upgrade\r\n\r\n", 400},
      {get + upgrade_headers + "\r\nearly", 400},
      {"DELETE / HTTP/1.1\r\n" + own_host + "\r\n", 405},
      {get + "Content-Length: 300000\r\n\r\n" + std::string(300'000, 'x'), 413},
      {get + "Transfer-Encoding: chunked\r\n\r\n", 413},
      {get + "Cookie: " + std::string(300'000, 'x'), 431},
      {get + many_headers + "\r\n", 431},
      {"GET /" + std::string(20'000, 'x'), 431},
      {get + "Cookie: " + std::string(15'000, 'x') + "\r\n\r\n", 200},
  };
  for (const auto& [request, status] : cases) {
    EXPECT_EQ(http_exchange(server->http_port(), request).status, status) << request.substr(0, 99);
  }
}

TEST(Http, QueriesAreParsedAsBrowsersWriteThem) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0", .rooms = {.limit = 5}}};
  for (const char* name : {"default", "x", "a b", "a+b", "a&b=c"})
    server->open_room({.name = name});
  for (const auto& [query, room] : std::map<std::string, std::string>{{"", "default"},
                                                                      {"?", "default"},
                                                                      {"?room", "default"},
                                                                      {"?myroom=x", "default"},
                                                                      {"?_=1&room=x", "x"},
                                                                      {"?room=x&_=%", "x"},
                                                                      {"?&%72oom=x&room=y", "x"},
                                                                      {"?room=a+b", "a b"},
                                                                      {"?room=a%2Bb", "a+b"},
                                                                      {"?room=a%26b=c", "a&b=c"}}) {
    EXPECT_THAT(http_get(server->http_port(), "/stats" + query).body,
                testing::StartsWith(R"({"name":")" + room + '"'))
        << query;
  }
  EXPECT_THAT(http_get(server->http_port(), "/stats?room=100%").body, HasSubstr("hexadecimal"));
}

TEST(Http, ARequestMayComeInPiecesButNotTakeForEver) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0"}};
  const HttpPeer slow{server->http_port()};
  for (const char* piece : {"GE", "T /healthz HTTP/1.1\r\nHo", "st: localhost\r\n\r", "\n"}) {
    slow.write(piece);
    // By the time that another request is answered, the piece has been read.
    http_get(server->http_port(), "/healthz");
  }
  EXPECT_EQ(slow.read_reply().status, 200);

  RunningServer hasty{chatter(), {.http = "127.0.0.1:0", .limits = {.handshake_time = 50ms}}};
  EXPECT_EQ(HttpPeer{hasty->http_port()}.read(1), "");
}

TEST(Http, AHeldRoomIsHealthyAndStatsFollowItsTicks) {
  RunningServer server{chatter(),
                       {.http = "127.0.0.1:0", .room = {.tick_rate = 2000, .wait_for = 1}}};
  const auto stats = [&] {
    return nlohmann::json::parse(http_get(server->http_port(), "/stats").body);
  };
  while (stats()["state"] != "held") {
  }
  EXPECT_EQ(http_get(server->http_port(), "/healthz").status, 200);
  EXPECT_EQ(stats(), nlohmann::json::parse(R"({"state": "held", "ticks": 0, "tick_rate": 2000,
                                               "name": "default", "entities": 1,
                                               "players": 0, "load": 0, "system_ms": {},
                                               "save": "off", "recording": "off",
                                               "thinned_clients": 0, "lag_ms": {"p50": 0, "max": 0},
                                               "clients": 0, "play": false, "tick_ms": []})"));

  WebSocketPeer client{server->http_port()};
  client.send(WebSocketPeer::hello());
  // A tick is counted after it is sent, so one more shows that 700 have been.
  while (client.read_tick() <= 700) {
  }
  const nlohmann::json later = stats();
  EXPECT_EQ(later["state"], "running");
  EXPECT_EQ(later["clients"], 1);
  EXPECT_GE(later["ticks"], 700);
  ASSERT_EQ(later["tick_ms"].size(), 600U);
  EXPECT_GT(later["tick_ms"].back(), 0);
}

TEST(Http, TheViewerAndAnEmbeddedPageAreServedWithSafeHeaders) {
  Simulation game = chatter();
  game.page = sample_page();
  RunningServer server{game, {.http = "127.0.0.1:0"}};
  const std::uint16_t port = server->http_port();
  EXPECT_EQ(server->http_address(), "http://127.0.0.1:" + std::to_string(port));

  HttpReply viewer = http_get(port, "/?room=default");
  EXPECT_THAT(viewer.body, HasSubstr("Tickwire"));
  EXPECT_EQ(viewer.headers["Content-Type"], "text/html; charset=utf-8");
  EXPECT_EQ(viewer.headers["X-Content-Type-Options"], "nosniff");
  EXPECT_THAT(viewer.headers["Content-Security-Policy"], HasSubstr("default-src 'self';"));

  EXPECT_EQ(http_get(port, "/play/").body, "<p>A game</p>\n");
  EXPECT_EQ(http_get(port, "/play?name=ann").headers["Location"], "/play/?name=ann");
  HttpReply script = http_get(port, "/play/art/long%20bow.js");
  EXPECT_EQ(script.body, "export const bow = \"→\\n\";\n");
  EXPECT_EQ(script.headers["Content-Type"], "text/javascript; charset=utf-8");
  EXPECT_EQ(http_get(port, "/play/missing.js").status, 404);

  HttpReply head = http_exchange(port, "HEAD /play/ HTTP/1.1\r\n" + own_host + "\r\n");
  EXPECT_EQ(head.headers["Content-Length"], "14");
  EXPECT_EQ(head.body, "");
}

TEST(Http, APageFolderIsReadAnewAndNoPathLeavesIt) {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder / "page/art");
  std::filesystem::create_directories(folder / "page-two");
  const std::string secret = folder.write("secret", "hidden");
  folder.write("page-two/secret", "hidden");
  folder.write("page/.env", "hidden");
  std::filesystem::create_symlink(secret, folder / "page/link");
  std::filesystem::create_directory_symlink(folder / "page-two", folder / "page/sibling");
  ASSERT_EQ(mkfifo((folder / "page/pipe").c_str(), 0600), 0);
  RunningServer server{chatter(), {.http = "127.0.0.1:0", .page_folder = folder / "page/"}};
  const std::uint16_t port = server->http_port();

  for (const std::string& content :
       {std::string("one"), std::string(), std::string(5'000'000, '2')}) {
    folder.write("page/index.html", content);
    EXPECT_TRUE(http_get(port, "/play/").body == content);
  }
  const std::vector<std::string> malformed{"../secret",
                                           "art/../../secret",
                                           "%2e%2e/secret",
                                           "%2E%2E%2Fsecret",
                                           "..%5csecret",
                                           secret,
                                           "%2f" + secret,
                                           ".env",
                                           "index.html%00",
                                           "%zz",
                                           "%2",
                                           "%-1"};
  for (const std::string& path : malformed) {
    EXPECT_EQ(http_get(port, "/play/" + path).status, 400) << path;
  }
  for (const std::string path : {"link", "sibling/secret", "pipe", "art", "%252e%252e/secret"}) {
    EXPECT_EQ(http_get(port, "/play/" + path).status, 404) << path;
  }
  std::filesystem::resize_file(folder / "page/index.html", 33U << 20U);
  EXPECT_THAT(http_get(port, "/play/").body, HasSubstr("larger than 32 MiB"));
}

}  // namespace
}  // namespace tickwire::test
