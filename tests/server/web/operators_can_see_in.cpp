#include <gmock/gmock.h>

#include <csignal>
#include <latch>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/live_client.hpp"
#include "support/process.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"
#include "web_peer.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using Figures = std::map<std::string, double>;

// Asks again and again until the answer is as wanted, since rooms report once a second.
HttpReply await_reply(std::uint16_t port, const std::string& target,
                      const std::function<bool(const HttpReply&)>& wanted) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  for (;;) {
    HttpReply reply = http_get(port, target);
    if (wanted(reply)) return reply;
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error(reply.body);
  }
}

Figures figures_in(const HttpReply& reply) {
  Figures figures;
  std::istringstream lines{reply.body};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t space = line.rfind(' ');
    if (!line.starts_with('#')) figures[line.substr(0, space)] = std::stod(line.substr(space));
  }
  return figures;
}

TEST(Operators, AComponentsBytesCountOnRelationsToo) {
  const auto orbit = [](Room& room) {
    const Entity moon = room.registry().create();
    room.systems().add("turn", [&room, moon] {
      moon.set_link(EntityId::global(),
                    std::string(1000, static_cast<char>('a' + room.tick() % 10)));
    });
  };
  RunningServer server{{chatter().schema, orbit}, {.http = "127.0.0.1:0", .rooms = {.limit = 1}}};
  server->open_room({.last_tick = 20, .fast = true, .wait_for = 1});
  Client client{chatter().schema, server->address()};
  await_close(client);
  await_reply(server->http_port(), "/rooms",
              [](const auto& reply) { return reply.body == "{\"rooms\":[]}\n"; });
  Figures figures = figures_in(http_get(server->http_port(), "/metrics"));
  EXPECT_NEAR(figures["tickwire_component_bytes_total{component=\"text\"}"], 20'200, 200);
}

TEST(Operators, SavesAndRecordingsThatFailShow) {
  const ScratchFolder folder;
  RunningServer server{chatter(),
                       {.http = "127.0.0.1:0",
                        .room = {.record = "/dev/full",
                                 .overwrite = true,
                                 .save = folder / "world",
                                 .save_interval = 20ms}}};
  const std::uint16_t port = server->http_port();
  const auto await_state = [&](const char* file, const char* state) {
    await_reply(port, "/stats", [&](const HttpReply& reply) {
      return nlohmann::json::parse(reply.body).at(file) == state;
    });
  };
  await_state("recording", "failing");
  await_state("save", "ok");
  EXPECT_EQ(figures_in(http_get(port, "/metrics")).at("tickwire_save_failures_total"), 0);

  const std::filesystem::path elsewhere = folder.path().string() + "-moved";
  std::filesystem::rename(folder.path(), elsewhere);
  await_state("save", "failing");
  std::filesystem::rename(elsewhere, folder.path());
  await_state("save", "ok");
  const Figures figures = figures_in(http_get(port, "/metrics"));
  EXPECT_GT(figures.at("tickwire_save_failures_total"), 0);
  EXPECT_EQ(figures.at("tickwire_recording_failures_total"), 1);
}

TEST(Operators, MetricsCountWhatHappenedInAllRooms) {
  RunningServer server{chatter(1000), {.http = "127.0.0.1:0", .rooms = {.limit = 3}}};
  const std::uint16_t port = server->http_port();
  for (const char* name : {"a", "b"}) {
    server->open_room({.name = name, .last_tick = 20, .fast = true, .wait_for = 1});
    Client client{chatter().schema, server->address() + "/" + name};
    EXPECT_EQ(await_close(client).code, CloseCode::finished);
  }
  refusal_of(Schema{"another game"}, server->address() + "/held");
  server->close_room("held");
  await_reply(port, "/rooms", [](const auto& reply) { return reply.body == "{\"rooms\":[]}\n"; });
  const Figures before = figures_in(http_get(port, "/metrics", "Host: any.test\r\n"));
  EXPECT_GE(before.at("tickwire_tick_seconds_count"), 40);
  EXPECT_GT(before.at("tickwire_system_seconds_total{system=\"talk\"}"), 0);
  EXPECT_LT(before.at("tickwire_system_seconds_total{system=\"talk\"}"),
            before.at("tickwire_tick_seconds_sum"));
  EXPECT_NEAR(before.at("tickwire_component_bytes_total{component=\"text\"}"), 40'200, 200);
  EXPECT_GT(before.at("tickwire_sent_bytes_total"), 42'000);
  EXPECT_EQ(before.at("tickwire_refusals_total{reason=\"hello\"}"), 1);
  EXPECT_EQ(before.at("tickwire_refusals_total{reason=\"token_expired\"}"), 0);
  EXPECT_EQ(before.at("tickwire_clients"), 0);

  WebSocketPeer peer{port};
  peer.send(WebSocketPeer::hello());
  peer.read_tick();
  v1::ClientMessage resync;
  resync.mutable_resync();
  peer.send(detail::frame_of(resync));
  while (peer.snapshots() < 2) peer.read_tick();
  const Figures after = figures_in(http_get(port, "/metrics"));
  EXPECT_EQ(after.at("tickwire_resyncs_total"), 1);
  EXPECT_EQ(after.at("tickwire_clients"), 1);
  EXPECT_EQ(after.at("tickwire_rooms"), 1);
  EXPECT_EQ(after.at("tickwire_entities"), 1);
}

TEST(Operators, RoomsAreListedWithTheirNamesAsText) {
  RunningServer server{chatter(), {.http = "127.0.0.1:0", .rooms = {.limit = 3}}};
  server->open_room({.name = "a \"b\" &", .tick_rate = 30});
  server->open_room({.name = "waiting", .wait_for = 2});
  Client client{chatter().schema, server->address() + "/waiting"};
  await_connection(client);
  const HttpReply reply = await_reply(server->http_port(), "/rooms", [](const HttpReply& each) {
    const auto rooms = nlohmann::json::parse(each.body)["rooms"];
    return rooms[0]["ticks"] > 0 && rooms[1]["state"] == "held";
  });
  const auto rooms = nlohmann::json::parse(reply.body)["rooms"];
  EXPECT_EQ(rooms[0]["name"], "a \"b\" &");
  EXPECT_EQ(rooms[0]["tick_rate"], 30);
  EXPECT_EQ(rooms[1]["clients"], 1);
  const HttpReply stats = http_get(server->http_port(), "/stats?room=a%20%22b%22%20%26");
  EXPECT_FALSE(nlohmann::json::parse(stats.body)["tick_ms"].empty());
  EXPECT_EQ(http_get(server->http_port(), "/stats?room=none").status, 404);
}

TEST(Operators, HealthFailsWhileNoRoomTicks) {
  std::latch released{1};
  Simulation game = chatter();
  game.set_up = [&](Room& room) {
    if (room.name() != "sound") room.systems().add("hang", [&] { released.wait(); });
  };
  RunningServer one{game, {.http = "127.0.0.1:0", .stall_time = 1s}};
  RunningServer many{game, {.http = "127.0.0.1:0", .rooms = {.limit = 2}, .stall_time = 1s}};
  const std::shared_ptr<void> release(nullptr, [&](void*) { released.count_down(); });
  many->open_room({});
  const auto has_status = [](int status) {
    return [status](const HttpReply& reply) { return reply.status == status; };
  };
  for (RunningServer* server : {&one, &many}) {
    EXPECT_EQ(await_reply((*server)->http_port(), "/healthz", has_status(503)).body, "stalled\n");
  }
  many->open_room({.name = "sound"});
  await_reply(many->http_port(), "/healthz", has_status(200));
  EXPECT_GE(figures_in(http_get(many->http_port(), "/metrics")).at("tickwire_stalled_rooms"), 1);
}

TEST(Operators, JsonLogsHaveOneObjectALineEvenForTheLastError) {
  const ProcessOptions options{.environment = {{"TICKWIRE_LOG_FORMAT", "json"},
                                               {"TICKWIRE_LISTEN", "127.0.0.1:0"},
                                               {"TICKWIRE_ROOMS", "2"}}};
  Process server{{TICKWIRE_SERVER, "run", "arena"}, options};
  const std::string address = server.read_address() + "/a%22b";
  EXPECT_EQ(
      run({TICKWIRE_CLIENT, "watch", address, "--ticks", "2", "--name", "x\"\\\n\xFF"}).status, 0);
  server.signal(SIGTERM);
  std::istringstream lines{server.wait().err +
                           run({TICKWIRE_SERVER, "replay", "absent.tickwire"}, options).err};
  std::vector<nlohmann::json> log;
  for (std::string line; std::getline(lines, line);) log.push_back(nlohmann::json::parse(line));
  const auto joined = std::ranges::find_if(log, [](const nlohmann::json& line) {
    return line.at("message").get<std::string>().find("joined as \"x") != std::string::npos;
  });
  ASSERT_NE(joined, log.end());
  EXPECT_EQ(joined->at("room"), "a\"b");
  EXPECT_EQ(joined->at("level"), "info");
  EXPECT_THAT(joined->at("time").get<std::string>(),
              testing::MatchesRegex("20..-..-..T..:..:..\\....Z"));
  EXPECT_EQ(log.back().at("level"), "error");
}

}  // namespace
}  // namespace tickwire::test
