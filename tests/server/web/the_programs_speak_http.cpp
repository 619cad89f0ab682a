#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support/server_program.hpp"
#include "web_peer.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

class HttpPrograms : public ServerProgramTest {
 protected:
  static std::uint16_t read_http_port(Process& server) {
    const std::string line = server.read_line();
    EXPECT_THAT(line, testing::StartsWith("listening on http://127.0.0.1:"));
    return static_cast<std::uint16_t>(std::stoul(line.substr(line.rfind(':') + 1)));
  }
  static std::string web_socket_at(std::uint16_t port) {
    return "ws://localhost:" + std::to_string(port);
  }
};

TEST_F(HttpPrograms, WatchPrintsTheSameOverBothTransports) {
  Process server =
      start({"orbits", "--http", "127.0.0.1:0", "--wait-for", "2", "--fast", "--ticks", "100"});
  Process over_tcp{{TICKWIRE_CLIENT, "watch", server.read_address(), "--json"}};
  const Finished seen =
      run({TICKWIRE_CLIENT, "watch", web_socket_at(read_http_port(server)), "--json"});
  EXPECT_EQ(seen.status, 0) << seen.err;
  EXPECT_EQ(std::ranges::count(seen.out, '\n'), 101);
  EXPECT_EQ(seen.out, over_tcp.wait().out);
  EXPECT_EQ(server.wait().status, 0);
}

TEST_F(HttpPrograms, BotsPlayAServerThatHasOnlyHttpAndASignalStopsItCleanly) {
  Process server = start({"arena", "--listen", "off", "--http", "127.0.0.1:0", "--wait-for", "1"});
  const std::string address = web_socket_at(read_http_port(server));
  const Finished bots =
      run({TICKWIRE_CLIENT, "bots", address, "--count", "4", "--duration", "2", "--json"});
  ASSERT_EQ(bots.status, 0) << bots.err;
  const auto report = nlohmann::json::parse(bots.out);
  EXPECT_EQ(report["connected"], 4);
  EXPECT_GT(report["accepted"], 0);

  Process watcher{{TICKWIRE_CLIENT, "watch", address, "--json"}};
  watcher.read_line();
  server.signal(SIGTERM);
  EXPECT_EQ(watcher.wait().status, 0);
  const Finished stopped = server.wait();
  EXPECT_EQ(stopped.status, 0);
  EXPECT_THAT(stopped.err, testing::Not(HasSubstr("did not close")));
}

TEST_F(HttpPrograms, FlagsAndVariablesReachTheSite) {
  folder.write("index.html", "mine");
  options.environment["TICKWIRE_ALLOW_ORIGIN"] = "http://a.test,http://b.test";
  Process server = start({"--allow-host", "game.test", "archery", "--listen", "off", "--http",
                          "127.0.0.1:0", "--page", "."});
  EXPECT_EQ(
      http_get(read_http_port(server), "/play/", "Host: game.test\r\nOrigin: http://b.test\r\n")
          .body,
      "mine");
}

TEST_F(HttpPrograms, MistakesAreNamedBeforeAnyFileIsTouched) {
  Process first = start({"archery", "--listen", "off", "--http", "127.0.0.1:0"});
  const std::string taken = "127.0.0.1:" + std::to_string(read_http_port(first));
  expect_refusal(host({"archery", "--http", taken, "--record", "new"}), 1, {taken, "in use"});
  expect_refusal(host({"archery", "--http", "127.0.0.1:0", "--page", "nowhere", "--record", "new"}),
                 1, {"nowhere"});
  expect_refusal(host({"archery", "--http", "off", "--page", "."}), 2, {"--page"});
  expect_refusal(host({"archery", "--allow-origin", "a.test"}), 2, {"not an origin"});
  expect_refusal(host({"archery", "--allow-host", "http://a.test"}), 2, {"not a host"});
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace tickwire::test
