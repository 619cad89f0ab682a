#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <deque>

#include "net/quic/quic.hpp"
#include "server/admission/guarded_game.hpp"
#include "server/web/web_peer.hpp"
#include "support/certificates.hpp"
#include "support/namespaces.hpp"
#include "support/raw_client.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

const std::string health_check = TICKWIRE_SOURCE_DIR "/docker/healthcheck";

class Container : public ServerProgramTest {
 protected:
  void SetUp() override {
    if (!can_contain()) GTEST_SKIP() << "this system allows no namespaces";
  }
};

TEST_F(Container, ItsHealthCheckLeavesNoProcessBehind) {
  RunningServer server{chatter(),
                       {.http = "127.0.0.1:0",
                        .tls_cert = issue_certificate(folder, "server"),
                        .tls_key = folder / "server.key"}};
  options.environment = {{"TICKWIRE_HTTP", "0.0.0.0:" + std::to_string(server->http_port())},
                         {"TICKWIRE_TLS_CERT", "server.pem"}};
  // Process 1 waits only for the checks, as the server would for nothing, and then counts.
  const std::string first_process = R"(import os, subprocess, sys
for _ in range(20): subprocess.run(sys.argv[1], check=True, stdout=sys.stderr)
print(sum(name.isdigit() for name in os.listdir("/proc"))))";
  const Finished checks =
      run(contained(R"(exec "$@")", {TICKWIRE_PYTHON, "-c", first_process, health_check}), options);
  EXPECT_EQ(checks.out, "1\n") << checks.err;

  server->stop();
  server.join();
  EXPECT_EQ(run({health_check}, options).status, 1);
}

TEST_F(Container, AStuckServerEndsOnAFurtherSigtermThoughItIsProcessOne) {
  ASSERT_EQ(mkfifo((folder / "scene").c_str(), 0600), 0);
  // The server waits for a scene that never comes. The signals begin once it has opened that.
  const Finished server =
      run(contained(R"({ while kill 1; do sleep 0.2; done 3>scene & }; exec "$@")",
                    command({"archery", "--scene", "scene"})),
          options);
  EXPECT_EQ(server.status, 128 + SIGTERM);
  EXPECT_THAT(server.err, HasSubstr("still stopping"));
}

TEST(AFullServer, StillAnswersProbesAndTellsOthersWhy) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0", .limits = {.connections = 2}}};
  const std::uint16_t port = server->http_port();
  std::deque<RawClient> clients;
  for (int i = 0; i < 2; ++i) {
    clients.emplace_back(server->address()).say_hello();
    clients.back().read_tick();
  }
  std::deque<HttpPeer> silent;
  for (int i = 0; i < 50; ++i) silent.emplace_back(port);
  EXPECT_EQ(http_get(port, "/healthz").body, "running\n");
  EXPECT_THAT(http_get(port, "/metrics").body, HasSubstr("tickwire_connections 2\n"));
  EXPECT_EQ(silent.front().read(1), "");
  const HttpReply page = http_get(port, "/");
  EXPECT_EQ(page.status, 503);
  EXPECT_THAT(page.body, HasSubstr("the server is full: it takes 2 connections"));
  WebSocketPeer late{port};
  late.send(WebSocketPeer::hello());
  EXPECT_EQ(late.read_to_end().code(), v1::Close::CODE_BUSY);

  RawClient waiting{server->address()};
  waiting.say_hello();
  clients.pop_front();
  EXPECT_NO_THROW(waiting.read_tick());
}

TEST(AProgramThatTheGameStarts, HoldsNoneOfTheServersSockets) {
  const ScratchFolder folder;
  const auto inherited = [&] {
    EXPECT_EQ(
        std::system(
            ("ls -l /proc/self/fd | grep -c socket: >'" + folder / "count" + "'; true").c_str()),
        0);
    return folder.read("count");
  };
  const std::string before = inherited();
  RunningServer server{chatter(), {.http = "127.0.0.1:0", .quic = detail::quic_is_built()}};
  Process watcher{{TICKWIRE_CLIENT, "watch", server->address()}};
  watcher.read_line();
  EXPECT_EQ(inherited(), before);
}

}  // namespace
}  // namespace tickwire::test
