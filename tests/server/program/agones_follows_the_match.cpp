#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <future>
#include <thread>

#include "program/agones.hpp"
#include "support/process.hpp"

namespace tickwire::test {
namespace {

struct Sidecar {
  explicit Sidecar(std::vector<std::string> faults = {})
      : process(command(std::move(faults))), port(process.read_line()) {}

  static std::vector<std::string> command(std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"python3", TICKWIRE_SOURCE_DIR "/tests/server/program/agones_sidecar.py"});
    return words;
  }

  void come_up() const { process.write("\n"); }
  std::string next_besides_health() {
    std::string call = process.read_line();
    while (call == "/health 200") call = process.read_line();
    return call;
  }
  Process serve(std::vector<std::string> words) const {
    words.insert(words.begin(), {TICKWIRE_SERVER, "run", "orbits", "--listen", "127.0.0.1:0"});
    return Process(words, {.environment = {{"AGONES_SDK_HTTP_PORT", port}}});
  }

  Process process;
  std::string port;
};

TEST(Agones, AServerIsReadyThenHealthyThenShutsDownAndExitsOnSigterm) {
  Sidecar sidecar({"/ready=503", "/shutdown=500"});
  Process server = sidecar.serve({"--wait-for", "1", "--ticks", "3"});
  const std::string address = server.read_address();
  server.wait_for_log("Connection refused; trying again");
  sidecar.come_up();
  EXPECT_EQ(sidecar.next_besides_health(), "/ready 503");
  EXPECT_EQ(sidecar.next_besides_health(), "/ready 200");
  // The room is held, which is no sickness.
  EXPECT_EQ(sidecar.process.read_line(), "/health 200");

  EXPECT_EQ(run({TICKWIRE_CLIENT, "watch", address}).status, 0);
  EXPECT_EQ(sidecar.next_besides_health(), "/shutdown 500");
  EXPECT_EQ(sidecar.next_besides_health(), "/shutdown 200");
  server.wait_for_log("waiting for SIGTERM");
  server.signal(SIGTERM);
  const Finished finished = server.wait();
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, testing::HasSubstr("stopping on SIGTERM"));
}

TEST(Agones, AMatchNeedsNoSidecarToRunOrToStop) {
  const Sidecar absent;
  Process server = absent.serve({"--ticks", "3"});
  server.wait_for_log("ended at tick 3");
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait().status, 0);
}

TEST(Agones, HealthIsReportedOnlyWhileTickingAndAnUnansweredCallIsRepeated) {
  Sidecar sidecar({"/shutdown=never"});
  sidecar.come_up();
  std::atomic<bool> ticking = false;
  std::atomic<int> asked = 0;
  const auto ask = [&] {
    ++asked;
    return ticking.load();
  };
  detail::Agones agones(static_cast<std::uint16_t>(std::stoi(sidecar.port)), ask,
                        detail::make_logger("off"), std::chrono::milliseconds{1});
  const auto pass_rounds = [&] {
    for (const int before = asked; asked < before + 5;) std::this_thread::yield();
  };
  pass_rounds();
  agones.ready();
  EXPECT_EQ(sidecar.process.read_line(), "/ready 200");

  ticking = true;
  for (int i = 0; i < 3; ++i) EXPECT_EQ(sidecar.process.read_line(), "/health 200");
  ticking = false;
  agones.ready();
  pass_rounds();
  const auto ending = std::async(std::launch::async, [&] { agones.shutdown(); });
  EXPECT_EQ(sidecar.next_besides_health(), "/shutdown never");
  EXPECT_EQ(sidecar.process.read_line(), "/shutdown 200");
  EXPECT_EQ(ending.wait_for(std::chrono::seconds{0}), std::future_status::timeout);
  agones.stop();
}

TEST(Agones, AVariableThatIsNoPortIsWrongUsage) {
  for (const char* port : {"0", "65536", "-1", "93 58", "http"}) {
    const Finished finished = run({TICKWIRE_SERVER, "run", "orbits", "--listen", "off"},
                                  {.environment = {{"AGONES_SDK_HTTP_PORT", port}}});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, testing::HasSubstr("AGONES_SDK_HTTP_PORT"));
  }
}

}  // namespace
}  // namespace tickwire::test
