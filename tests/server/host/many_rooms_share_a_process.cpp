#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <latch>
#include <set>
#include <tickwire/bots.hpp>
#include <tickwire/verify.hpp>

#include "support/live_client.hpp"
#include "support/running_server.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Plaque {
  std::string room;
  std::uint64_t draw = 0;
  int level = 0;
};
BOOST_DESCRIBE_STRUCT(Plaque, (), (room, draw, level))

// A posted 0 finishes a room, and a posted 1 makes its next tick throw.
Simulation halls() {
  Schema schema{"halls"};
  schema.component<Plaque>("Plaque");
  schema.input<int>("Order");
  return {
      schema, [](Room& room) {
        const int level = room.setting("level", 1, 0, 9);
        if (room.name() == "broken") throw Error("/secret/path is missing");
        room.on_start([&room, level] {
          room.registry().global().set(Plaque{std::string(room.name()), room.random()(), level});
        });
        room.systems().add("fail", [] { throw Error("a bug"); }).disable("fail");
        room.on_input([&room](const int& order) {
          if (order == 0) return room.finish("done");
          room.systems().enable("fail");
        });
      }};
}

class ManyRooms : public testing::Test {
 protected:
  std::unique_ptr<Client> enter(RunningServer& server, const std::string& room) const {
    auto client = std::make_unique<Client>(schema, server->address() + "/" + room);
    await_connection(*client);
    return client;
  }
  static Plaque plaque_of(const Client& client) { return client.registry().global().get<Plaque>(); }
  static void await_rooms(RunningServer& server, std::size_t count) {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (server->room_names().size() != count) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline);
      std::this_thread::yield();
    }
  }
  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder.path()));
    }
    return names;
  }

  Schema schema = halls().schema;
  ScratchFolder folder;
};

TEST_F(ManyRooms, OpenOnFirstJoinUpToTheLimitEachWithItsOwnSeed) {
  const ServerOptions options{.room = {.settings = {{"level", "3"}}}, .rooms = {.limit = 3}};
  RunningServer server{halls(), options};
  EXPECT_THAT(server->room_names(), IsEmpty());
  const auto a = enter(server, "a");
  const auto b = enter(server, "b");
  Client unnamed{schema, server->address()};
  await_connection(unnamed);
  EXPECT_THAT(server->room_names(), ElementsAre("a", "b", "default"));
  EXPECT_EQ(plaque_of(*b).room, "b");
  EXPECT_EQ(plaque_of(*b).level, 3);
  EXPECT_NE(plaque_of(*a).draw, plaque_of(*b).draw);

  const CloseReason full = refusal_of(schema, server->address() + "/c");
  EXPECT_EQ(full.code, CloseCode::busy);
  EXPECT_EQ(full.cause, "rooms");
  EXPECT_EQ(plaque_of(*enter(server, "a")).room, "a");

  RunningServer twin{halls(), options};
  EXPECT_EQ(plaque_of(*enter(twin, "a")).draw, plaque_of(*a).draw);
}

TEST_F(ManyRooms, AreMadeAndClosedThroughTheApi) {
  RunningServer server{halls(), {.rooms = {.limit = 2, .open_on_join = false}}};
  EXPECT_EQ(refusal_of(schema, server->address() + "/final").cause, "room");
  const auto room =
      server->open_room({.name = "final", .settings = {{"level", "7"}}, .save = folder / "s"});
  const auto fails = [&](const RoomOptions& options, const char* text) {
    EXPECT_THAT([&] { server->open_room(options); },
                testing::ThrowsMessage<Error>(HasSubstr(text)));
  };
  fails({.name = "final"}, "already");
  fails({.name = ""}, "no name for a room");
  fails({.name = "other", .settings = {{"level", "70"}}}, "level");
  fails({.name = "other", .save = folder / "./s"}, "same file");
  server->open_room({.name = "other"});
  fails({.name = "third"}, "the 2 rooms");
  EXPECT_THROW(server->room(), Error);

  const auto watcher = enter(server, "final");
  EXPECT_EQ(plaque_of(*watcher).level, 7);
  server->find_room("final")->post(0);
  EXPECT_EQ(await_close(*watcher).text, "done");
  const auto other = enter(server, "other");
  EXPECT_TRUE(server->close_room("other"));
  EXPECT_EQ(await_close(*other).text, "the room was closed");
  await_rooms(server, 0);
  EXPECT_EQ(server->find_room("final"), nullptr);
  EXPECT_FALSE(server->close_room("final"));
  EXPECT_NO_THROW(room->post(0));
}

TEST_F(ManyRooms, AnIdleOneClosesAndResumesFromItsSave) {
  RunningServer server{
      halls(),
      {.room = {.record = folder / "{room}/match.tickwire", .save = folder / "{room}/room.save"},
       .rooms = {.limit = 2, .idle_time = 1ms}}};
  server->open_room({.name = "lobby", .keep_open = true});
  auto client = enter(server, "a");
  await_ticks(*client, 30);
  const std::uint64_t seen = client->tick();
  client.reset();
  await_rooms(server, 1);
  EXPECT_THAT(server->room_names(), ElementsAre("lobby"));
  EXPECT_GE(enter(server, "a")->tick(), seen);
  server->stop();
  server.join();
  EXPECT_THAT(files(), ElementsAre("a/match-2.tickwire", "a/match.tickwire", "a/room.save"));
  for (const char* file : {"a/match.tickwire", "a/match-2.tickwire"}) {
    EXPECT_THAT(verify(halls(), folder / file).differences, IsEmpty());
  }
}

TEST_F(ManyRooms, OneWhoseSavedGameIsOverSaysSo) {
  RunningServer server{halls(), {.room = {.save = folder / "{room}"}, .rooms = {.limit = 2}}};
  const auto client = enter(server, "a");
  server->find_room("a")->post(0);
  await_close(*client);
  await_rooms(server, 0);
  EXPECT_EQ(refusal_of(schema, server->address() + "/a").cause, "room_finished");
}

TEST_F(ManyRooms, WithoutASeedARoomDiffersEachTimeItOpens) {
  const ServerOptions options{.room = {.seed = std::nullopt}, .rooms = {.limit = 1}};
  RunningServer server{halls(), options};
  RunningServer twin{halls(), options};
  EXPECT_NE(plaque_of(*enter(twin, "a")).draw, plaque_of(*enter(server, "a")).draw);
}

TEST_F(ManyRooms, ANameIsNeverAPath) {
  RunningServer server{halls(), {.room = {.save = folder / "saves/{room}"}, .rooms = {.limit = 9}}};
  for (const char* name : {"..", "../x", "/etc/x", "{room}", "é 100%"}) {
    server->open_room({.name = name, .save = folder / "saves/{room}"});
  }
  EXPECT_EQ(plaque_of(*enter(server, "..%2F..%2Fy")).room, "../../y");
  for (const std::string& name : {std::string(65, 'n'), std::string("a%0Ab"), std::string("%FF")}) {
    EXPECT_THAT(refusal_of(schema, server->address() + "/" + name).text,
                HasSubstr("no name for a room"));
  }
  server->stop();
  server.join();
  EXPECT_THAT(files(),
              testing::UnorderedElementsAre("saves/%2E%2E", "saves/%2E%2E%2Fx", "saves/%2Fetc%2Fx",
                                            "saves/%7Broom%7D", "saves/%C3%A9%20100%25",
                                            "saves/%2E%2E%2F%2E%2E%2Fy"));
}

TEST_F(ManyRooms, OneThatFailsTakesOnlyItsOwnClients) {
  RunningServer server{halls(), {.rooms = {.limit = 3}}};
  const auto sound = enter(server, "sound");
  const auto doomed = enter(server, "doomed");
  server->find_room("doomed")->post(1);
  EXPECT_EQ(await_close(*doomed).code, CloseCode::failed);
  EXPECT_TRUE(server.logs("error: room \"doomed\": the room has failed"));
  EXPECT_EQ(refusal_of(schema, server->address() + "/broken").text,
            "the server could not open that room");
  EXPECT_TRUE(server.logs("/secret/path is missing"));
  await_ticks(*sound, 3);
  await_rooms(server, 1);
  server->stop();
  EXPECT_EQ(await_close(*sound).code, CloseCode::stopped);
  EXPECT_NO_THROW(server.join());
}

TEST_F(ManyRooms, OneThatHangsHoldsUpNoOther) {
  std::latch hanging{1};
  std::latch released{1};
  Simulation game = halls();
  game.set_up = [&, plain = game.set_up](Room& room) {
    plain(room);
    room.systems().add("hang", [&](Room& own) {
      if (own.name() != "slow" || own.tick() != 1) return;
      hanging.count_down();
      released.wait();
    });
  };
  RunningServer server{game, {.room = {.tick_rate = 200}, .rooms = {.limit = 9, .threads = 2}}};
  Client slow{schema, server->address() + "/slow"};
  hanging.wait();
  for (const char* name : {"a", "b", "c", "d"})
    EXPECT_NO_THROW(await_ticks(*enter(server, name), 5));
  released.count_down();
  await_ticks(slow, 5);
}

TEST_F(ManyRooms, BotsSpreadOverThemAndKeepExactMirrors) {
  RunningServer server{
      chatter(), {.http = "127.0.0.1:0", .room = {.checksum_interval = 1}, .rooms = {.limit = 4}}};
  for (const std::string& address :
       {server->address(), "ws://127.0.0.1:" + std::to_string(server->http_port())}) {
    const BotsReport report = run_bots(address, {.count = 12,
                                                 .duration = 500ms,
                                                 .command_rate = 0,
                                                 .cut_every = 200ms,
                                                 .threads = 2,
                                                 .rooms = 4});
    EXPECT_THAT(report.failures, IsEmpty());
    EXPECT_EQ(report.connected, 12U);
  }
  EXPECT_THAT(server->room_names(), ElementsAre("room0", "room1", "room2", "room3"));
}

TEST_F(ServerProgramTest, ManyRoomsCannotShareAFile) {
  expect_refusal(host({"orbits", "--rooms", "2", "--save", "all.save"}), 2, {"all.save", "{room}"});
  expect_refusal(host({"orbits", "--room-idle-time", "2"}), 2, {"--rooms"});
}

}  // namespace
}  // namespace tickwire::test
