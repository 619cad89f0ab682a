#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

#include "program/agones.hpp"
#include "relay/nats_client.hpp"
#include "support/mock_peer.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"
#include "tickwire/token.hpp"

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

  void come_up() {
    process.write("\n");
    process.read_line();
  }
  std::string next_besides_health() {
    std::string line = process.read_line();
    while (line == "/health 200") line = process.read_line();
    return line;
  }
  void expect(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) ASSERT_EQ(next_besides_health(), line);
  }
  Process start(std::vector<std::string> words) const {
    words.insert(words.begin(), TICKWIRE_SERVER);
    words.insert(words.end(), {"--listen", "127.0.0.1:0"});
    return Process(words, {.environment = {{"AGONES_SDK_HTTP_PORT", port}}});
  }
  Process serve(std::vector<std::string> words) const {
    words.insert(words.begin(), {"run", "orbits"});
    return start(std::move(words));
  }

  Process process;
  std::string port;
};

// Agones on its own, with a server that is whatever the test says.
struct PlayedServer {
  PlayedServer(const Sidecar& sidecar, std::chrono::milliseconds idle_time)
      : agones(
            static_cast<std::uint16_t>(std::stoi(sidecar.port)),
            {.idle_time = idle_time, .interval = std::chrono::milliseconds{1}},
            [this] {
              ++rounds;
              return detail::Agones::Activity{.ticking = ticking, .busy = busy};
            },
            [this] { ++stops; }, detail::make_logger("off")) {}

  // Each takes a millisecond or more.
  void pass_rounds() const {
    for (const int before = rounds; rounds < before + 10;) std::this_thread::yield();
  }

  std::atomic<bool> ticking = false;
  std::atomic<bool> busy = false;
  std::atomic<int> rounds = 0;
  std::atomic<int> stops = 0;
  detail::Agones agones;
};

void expect_exit_on_sigterm(Process& server) {
  server.wait_for_log("waiting for SIGTERM");
  server.signal(SIGTERM);
  const Finished finished = server.wait();
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, testing::HasSubstr("stopping on SIGTERM"));
}

TEST(Agones, AServerIsReadyThenAllocatedThenShutsDownAndExitsOnSigterm) {
  Sidecar sidecar({"/ready=503", "/shutdown=500"});
  Process server = sidecar.serve({"--wait-for", "1", "--ticks", "3"});
  const std::string address = server.read_address();
  server.wait_for_log("Connection refused; trying again");
  sidecar.come_up();
  sidecar.expect({"/ready 503", "/ready 200", "Ready"});
  sidecar.process.write("allocate\n");
  sidecar.expect({"Allocated"});
  // The room is held, which is no sickness.
  EXPECT_EQ(sidecar.process.read_line(), "/health 200");
  server.wait_for_log("Agones has allocated the server");

  EXPECT_EQ(run({TICKWIRE_CLIENT, "watch", address}).status, 0);
  sidecar.expect({"/shutdown 500", "/shutdown 200", "Shutdown"});
  expect_exit_on_sigterm(server);
}

TEST(Agones, AnAllocationThatNobodyJoinsIsSavedAndShutDown) {
  const ScratchFolder folder;
  Sidecar sidecar;
  sidecar.come_up();
  Process server = sidecar.serve(
      {"--wait-for", "1", "--ticks", "9", "--agones-idle-time", "0.1", "--save", folder / "save"});
  sidecar.expect({"/ready 200", "Ready"});
  sidecar.process.write("allocate\n");
  sidecar.expect({"Allocated", "/shutdown 200", "Shutdown"});
  EXPECT_TRUE(std::filesystem::exists(folder / "save"));
  expect_exit_on_sigterm(server);
}

TEST(Agones, AClientMakesAReadyPodAllocateItselfUntilItsRoomsAreEmpty) {
  const ScratchFolder folder;
  const std::string secret(32, 'k');
  Sidecar sidecar({"/allocate=500"});
  sidecar.come_up();
  Process server = sidecar.serve(
      {"--rooms", "2", "--agones-idle-time", "0.1", "--auth-key", folder.write("key", secret)});
  const std::string address = server.read_address();
  sidecar.expect({"/ready 200", "Ready"});
  Process watcher{{TICKWIRE_CLIENT, "watch", address, "--json", "--token",
                   AuthKey(secret).sign({.name = "ann", .role = Role::spectator})}};
  sidecar.expect({"/allocate 500", "/allocate 200", "Allocated"});
  // Half a second of the match, which is longer than the idle time.
  for (int tick = 0; tick < 30; ++tick) watcher.read_line();
  sidecar.process.write("scale down\nallocate\n");
  sidecar.expect({"spared", "spared"});

  watcher.signal(SIGTERM);
  sidecar.expect({"/shutdown 200", "Shutdown"});
  expect_exit_on_sigterm(server);
}

TEST(Agones, AClientThatIsRefusedAllocatesNothing) {
  Sidecar sidecar;
  sidecar.come_up();
  Process server = sidecar.serve({});
  sidecar.expect({"/ready 200", "Ready"});
  EXPECT_EQ(run({TICKWIRE_CLIENT, "state", server.read_address() + "/other"}).status, 1);
  EXPECT_EQ(sidecar.process.read_line(), "/health 200");
  sidecar.process.write("scale down\n");
  sidecar.expect({"Shutdown"});
}

TEST(Agones, AProcessThatStartsInAnAllocatedPodKeepsItAndPlaysItsMatchOut) {
  Sidecar sidecar({"Allocated", "/gameserver=503"});
  sidecar.come_up();
  Process server = sidecar.serve({"--ticks", "45", "--agones-idle-time", "0.1"});
  sidecar.expect({"/shutdown 200", "Shutdown"});
  server.wait_for_log("ended at tick 45");
  expect_exit_on_sigterm(server);
}

TEST(Agones, OnlyAnAllocatedServerThatIsNotBusyIsStoppedAndOnlyOnce) {
  Sidecar sidecar;
  sidecar.come_up();
  PlayedServer server{sidecar, std::chrono::milliseconds{2}};
  PlayedServer for_ever{sidecar, {}};
  server.agones.ready();
  sidecar.expect({"/ready 200", "Ready"});
  server.pass_rounds();
  server.busy = true;
  sidecar.process.write("allocate\n");
  sidecar.expect({"Allocated"});
  for_ever.agones.ready();
  server.pass_rounds();
  EXPECT_EQ(server.stops, 0);
  server.busy = false;
  server.pass_rounds();
  for_ever.pass_rounds();
  EXPECT_EQ(server.stops, 1);
  EXPECT_EQ(for_ever.stops, 0);
}

TEST(Agones, ARelayOrAReplayTalksToItOnlyWhenAskedTo) {
  const ScratchFolder folder;
  const std::string file = folder / "match";
  run({TICKWIRE_SERVER, "run", "orbits", "--listen", "off", "--ticks", "1", "--record", file});
  const MockPeer no_nats{MockPeer::Manner::refuses};
  std::vector<std::vector<std::string>> commands{{"replay", file}};
  if (detail::nats_is_built()) commands.push_back({"relay", "nats://" + no_nats.address()});
  for (std::vector<std::string> words : commands) {
    Sidecar sidecar;
    sidecar.come_up();
    Process beside = sidecar.start(words);
    beside.read_address();
    words.emplace_back("--agones");
    const Process alone = sidecar.start(words);
    sidecar.expect({"/ready 200", "Ready"});
    beside.signal(SIGTERM);
    EXPECT_THAT(beside.wait().err, testing::Not(testing::HasSubstr("Agones")));
  }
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
  PlayedServer server{sidecar, {}};
  server.pass_rounds();
  server.agones.ready();
  EXPECT_EQ(sidecar.process.read_line(), "/ready 200");
  EXPECT_EQ(sidecar.process.read_line(), "Ready");

  server.ticking = true;
  for (int i = 0; i < 3; ++i) EXPECT_EQ(sidecar.process.read_line(), "/health 200");
  server.ticking = false;
  server.agones.ready();
  server.pass_rounds();
  const auto ending = std::async(std::launch::async, [&] { server.agones.shutdown(); });
  EXPECT_EQ(sidecar.next_besides_health(), "/shutdown never");
  EXPECT_EQ(sidecar.process.read_line(), "/shutdown 200");
  EXPECT_EQ(ending.wait_for(std::chrono::seconds{0}), std::future_status::timeout);
  server.agones.stop();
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
