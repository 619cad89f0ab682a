#include <sys/resource.h>

#include <csignal>
#include <deque>

#include "support/raw_client.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using ServerProcess = ServerProgramTest;

TEST_F(ServerProcess, ASignalTellsTheClientWhyAndExitsWithZero) {
  for (const int number : {SIGINT, SIGTERM}) {
    Process server = start({"archery"});
    RawClient client{server.read_address()};
    client.say_hello();
    client.read_tick();
    server.signal(number);
    EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_STOPPED);
    EXPECT_EQ(server.wait().status, 0);
  }
}

TEST_F(ServerProcess, ARepeatedSignalStillSavesTheTickThatClientsSawLast) {
  Process server = start({"orbits", "--save", "world"});
  RawClient client{server.read_address()};
  client.say_hello();
  while (client.read_tick() < 5) {
  }
  server.signal(SIGTERM);
  server.wait_for_log("stopping on SIGTERM");
  server.signal(SIGINT);
  server.wait_for_log("still stopping");
  EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_RESTARTING);
  EXPECT_EQ(server.wait().status, 0);

  Process resumed = start({"orbits", "--save", "world", "--wait-for", "1"});
  RawClient later{resumed.read_address()};
  later.say_hello();
  later.read_tick();
  EXPECT_EQ(later.state(), client.state());
}

TEST_F(ServerProcess, RaisesItsSoftLimitOnDescriptors) {
  Process server{{"sh", "-c", R"(ulimit -Sn 64 && exec "$0" run archery)", TICKWIRE_SERVER},
                 options};
  server.read_address();
  rlimit limit{};
  ASSERT_EQ(prlimit(server.id(), RLIMIT_NOFILE, nullptr, &limit), 0);
  EXPECT_EQ(limit.rlim_cur, limit.rlim_max);
}

TEST_F(ServerProcess, ACrowdLeavesItDescriptorsToSaveWith) {
  Process server{
      {"sh", "-c", R"(ulimit -n 40 && exec "$0" run archery --save world --ticks 30 "$@")",
       TICKWIRE_SERVER, "--wait-for", "20"},
      options};
  const std::string address = server.read_address();
  std::deque<RawClient> crowd;
  for (int i = 0; i < 50; ++i) crowd.emplace_back(address).say_hello();
  server.wait_for_log("with 20 connections open: the limit of connections is reached");
  server.wait_for_log("ended at tick 30");
  crowd.clear();
  EXPECT_EQ(server.wait().status, 0);
}

TEST_F(ServerProcess, OutOfDescriptorsItServesOnAndThenAcceptsAgain) {
#ifdef TICKWIRE_UBSAN
  GTEST_SKIP() << "UBSan's type checks need descriptors of their own";
#endif
  Process server = start({"archery"});
  const std::string address = server.read_address();
  RawClient early{address};
  early.say_hello();
  early.read_tick();

  rlimit before{};
  ASSERT_EQ(prlimit(server.id(), RLIMIT_NOFILE, nullptr, &before), 0);
  const rlimit none{.rlim_cur = 3, .rlim_max = before.rlim_max};
  ASSERT_EQ(prlimit(server.id(), RLIMIT_NOFILE, &none, nullptr), 0);
  RawClient late{address};
  late.say_hello();
  server.wait_for_log("Too many open files");
  for (int tick = 0; tick < 5; ++tick) early.read_tick();

  ASSERT_EQ(prlimit(server.id(), RLIMIT_NOFILE, &before, nullptr), 0);
  EXPECT_GE(late.read_tick(), early.tick());
}

TEST_F(ServerProcess, AKillDuringSavesLeavesAWholeSave) {
  const Words words{"swarm", "--set",           "entities=2000", "--fast",      "--save",
                    "world", "--save-interval", "0.001",         "--log-level", "debug"};
  for (std::uint64_t round = 0; round < 8; ++round) {
    Process server = start(words);
    RawClient client{server.read_address()};
    server.wait_for_log(round == 0 ? "saved tick" : "resuming world at tick");
    server.wait_for_log("saved tick");
    // Each round dies at another moment of the next save.
    client.say_hello();
    for (std::uint64_t tick = 0; tick < round; ++tick) client.read_tick();
    server.signal(SIGKILL);
    ASSERT_EQ(server.wait().status, 128 + SIGKILL);
  }
  const Finished last = host({"swarm", "--save", "world", "--ticks", "0"});
  EXPECT_EQ(last.status, 0);
  EXPECT_THAT(last.err, HasSubstr("resuming world at tick"));
}

TEST_F(ServerProcess, ASaveThatDoesNotFitFailsAndKeepsThePreviousOne) {
  ASSERT_EQ(host({"swarm", "--set", "entities=500", "--save", "world", "--ticks", "1"}).status, 0);
  const std::string previous = folder.read("world");
  const Finished result = run(
      {"sh", "-c", R"(ulimit -f 1 && exec "$0" run swarm --save world --ticks 2)", TICKWIRE_SERVER},
      options);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("File too large"));
  EXPECT_EQ(folder.read("world"), previous);
}

}  // namespace
}  // namespace tickwire::test
