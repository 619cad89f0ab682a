#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include <tickwire/view.hpp>

#include "arena.hpp"
#include "support/programs.hpp"
#include "support/server_program.hpp"
#include "web_peer.hpp"

namespace tickwire::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class ThinLinkTools : public ServerProgramTest {
 protected:
  static std::uint16_t read_http_port(Process& server) {
    const std::string line = server.read_line();
    return static_cast<std::uint16_t>(std::stoul(line.substr(line.rfind(':') + 1)));
  }
  /// The room's /stats, once one client is thinned.
  static Json await_thinning(std::uint16_t port) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (std::chrono::steady_clock::now() < deadline) {
      const Json stats = Json::parse(http_get(port, "/stats").body, nullptr, false);
      if (stats.is_object() && stats["thinned_clients"] == 1) return stats;
      std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }
    throw Error("no client was thinned");
  }
};

TEST_F(ThinLinkTools, BotsWithABandwidthAreThinnedAndTheFiguresSaySo) {
  Process server =
      start({"swarm", "--set", "entities=100", "--max-lag", "0.2", "--http", "127.0.0.1:0"});
  Process bots{
      client({"bots", server.read_address(), "--bandwidth", "2500", "--duration", "6", "--json"})};
  const std::uint16_t port = read_http_port(server);
  EXPECT_GT(await_thinning(port)["lag_ms"]["max"], 0);
  const std::string metrics = http_get(port, "/metrics").body;
  EXPECT_THAT(metrics, ContainsRegex("tickwire_thinned_clients [01]"));
  EXPECT_THAT(metrics, ContainsRegex("tickwire_client_lag_seconds_count [1-9]"));

  const Finished result = bots.wait();
  ASSERT_EQ(result.status, 0) << result.err;
  const Json report = Json::parse(result.out);
  EXPECT_LT(report["ticks_per_second"], 45);
  EXPECT_GT(report["lag_ms"]["p99"], 0);
  EXPECT_GT(report["render_delay_ms"], 25);
}

TEST_F(ThinLinkTools, WhatAPredictingClientTunesByReachesTheMetrics) {
  Process server = start({"arena", "--http", "127.0.0.1:0"});
  Client client{arena::schema(), server.read_address(), {.name = "ann"}};
  const std::uint16_t port = read_http_port(server);
  // It predicts nothing, so the room's walking corrects it.
  const View view{client, [](Systems&) {}};
  const auto all_counted =
      testing::AllOf(ContainsRegex("tickwire_corrections_total [1-9]"),
                     ContainsRegex("tickwire_rollbacks_total [1-9]"),
                     ContainsRegex("tickwire_render_delay_reports_total [1-9]"),
                     ContainsRegex("tickwire_render_delay_seconds_total [0-9.]*[1-9]"));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  std::string metrics;
  for (double way = 1; !testing::Value(metrics, all_counted); way = -way) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline) << metrics;
    client.send(arena::Move{0, way});
    for (const std::uint64_t tick = client.tick(); client.tick() < tick + 20;) {
      ASSERT_TRUE(client.wait(std::chrono::seconds{10}));
    }
    view.registry();
    metrics = http_get(port, "/metrics").body;
  }
  EXPECT_GT(client.figures().corrections, 0);
  // A client that is no longer polled sends no input.
  while (!testing::Value(http_get(port, "/metrics").body,
                         ContainsRegex("tickwire_starved_inputs_total [1-9]"))) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
}

TEST_F(ThinLinkTools, ArenaThinsByDefaultAndWatchPrintsTheStrides) {
  Process server = start({"arena", "--http", "127.0.0.1:0", "--record", "match"});
  Process watcher{client({"watch", server.read_address(), "--json", "--record", folder / "seen"})};
  const std::uint16_t port = read_http_port(server);
  watcher.read_line();
  watcher.signal(SIGSTOP);
  await_thinning(port);
  server.signal(SIGTERM);
  watcher.signal(SIGCONT);
  const std::vector<Json> lines = json_lines(watcher.wait().out);
  ASSERT_EQ(server.wait().status, 0);

  PrintedWorld world;
  std::uint64_t tick = lines.at(0)["tick"].get<std::uint64_t>() - 1;
  for (const Json& line : lines) {
    world.apply(line);
    ASSERT_EQ(line["tick"], tick += line.value("stride", 1U));
    if (line.contains("stride")) {
      EXPECT_EQ(line.value("event_ticks", Json()).size(), line.value("events", Json()).size());
    }
  }
  EXPECT_LT(lines.size(), tick + 1 - lines[0]["tick"].get<std::uint64_t>());
  EXPECT_EQ(world.entities,
            PrintedWorld::of_state(run(client({"state", folder / "match"})).out).entities);
  EXPECT_THAT(run(client({"diff", folder / "match", folder / "seen"})).out,
              HasSubstr("the state and the events are the same"));
  EXPECT_THAT(run(client({"info", folder / "seen"})).out, HasSubstr("damage     none"));
}

TEST_F(ThinLinkTools, ALimitThatMakesNoSenseIsRefusedByEveryCommand) {
  ASSERT_EQ(host({"archery", "--ticks", "1", "--record", "match"}).status, 0);
  for (const Words& words : {Words{"run", "archery"}, Words{"run", "archery", "--rooms", "2"},
                             Words{"replay", "match"}, Words{"relay", "nats://127.0.0.1:1"}}) {
    for (const char* value : {"-1", "0.001", "nan", "soon"}) {
      Words line{TICKWIRE_SERVER};
      line.insert(line.end(), words.begin(), words.end());
      line.push_back(std::string("--max-lag=") + value);
      expect_refusal(run(line, options), 2, {"lag"});
    }
  }
}

}  // namespace
}  // namespace tickwire::test
