#include <tickwire/matchers.hpp>
#include <tickwire/replay.hpp>
#include <tickwire/save.hpp>

#include "course_at_tick_240.hpp"
#include "port_at_tick_50.hpp"
#include "released_files.hpp"
#include "support/live_client.hpp"
#include "support/raw_client.hpp"

namespace tickwire::test {
namespace {

void expect_printed_as_released(const std::string& name) {
  const Finished replay = run(client({"replay", name + ".tickwire", "--json", "--inputs"}));
  EXPECT_EQ(replay.status, 0);
  EXPECT_EQ(replay.err, "");
  EXPECT_TRUE(covers(json_lines(replay.out), json_lines(detail::read_file(name + ".jsonl"))))
      << name;
}

TEST_F(Version1, ItsRecordingsPrintEveryTickAndInput) {
  expect_printed_as_released(path("room"));
  expect_printed_as_released(path("player"));
}

TEST_F(Version1, ItsRecordingSeeksPastAKeyframeAndVerifies) {
  Replay replay{harbour::schema(), path("room.tickwire")};
  replay.seek(50);
  expect_port_at_tick_50(replay.registry());
  EXPECT_THAT(replay.problems(), testing::IsEmpty());
  const Verification result = verify(harbour::simulation(), path("room.tickwire"));
  EXPECT_TRUE(result) << result;
  EXPECT_EQ(result.tick, 50);
}

TEST_F(Version1, ItsRecordingIsServedInEveryFormat) {
  Process server({TICKWIRE_SERVER, "replay", path("room.tickwire"), "--speed", "1000", "--listen",
                  "127.0.0.1:0", "--http", "off"});
  const std::string address = server.read_address();
  for (const Encoding encoding : {Encoding::packed, Encoding::plain}) {
    Client client{harbour::schema(), address, {.encoding = encoding}};
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    await_close(client);
    expect_port_at_tick_50(client.registry());
  }
  RawClient old(address);
  old.say_hello();
  old.read_to_end();
  EXPECT_EQ(old.tick(), 50);
  EXPECT_FALSE(old.heard_compact());
  EXPECT_EQ(old.state(), run(client({"state", path("room.tickwire")})).out);
}

TEST_F(Version1, ItsSaveGoesOnAsTheRoomWouldHave) {
  Harness game{harbour::simulation(), {.save = copy_of_save()}};
  expect_port_at_tick_50(game.room().registry());
  EXPECT_EQ(game.room().tick(), 50);
  EXPECT_EQ(game.room().setting<int>("boats"), 3);
  EXPECT_EQ(game.room().players().at(0).name(), "ann");
  EXPECT_THAT(game.room().players().at(0).teams(), testing::ElementsAre(Team{2}));
  game.tick(13);

  Harness unbroken{harbour::simulation(), {.seed = 7, .settings = {{"boats", "3"}}}};
  unbroken.tick(63);
  const auto facts = [](const Registry& world) {
    const ConstEntity boat = world.query(has_tag({"boat", 3})).first().value();
    return std::tuple{world["gull"].get<int>("height"), boat.get<harbour::Hull>().x,
                      world["smuggler"].get<Audience>().teams};
  };
  EXPECT_EQ(facts(game.room().registry()), facts(unbroken.room().registry()));
}

TEST_F(Version1, ItsSaveOpensAsABareRegistry) {
  Registry world;
  EXPECT_THAT(
      load_registry(world, harbour::schema(), path("room.save")).dropped,
      testing::UnorderedElementsAre("component tickwire.Audience", "component tickwire.Owner"));
  expect_port_at_tick_50(world);
}

TEST_F(Version1, ItsStateIsAScene) {
  Harness game{harbour::simulation(), {.scene = path("state.json")}};
  expect_port_at_tick_50(game.room().registry());
}

TEST_F(Version1Point1, ItsRecordingsPrintEveryTickAndInput) {
  expect_printed_as_released(path("room"));
  expect_printed_as_released(path("player"));
}

TEST_F(Version1Point1, ItsRecordingsSeekPastAKeyframeAndVerify) {
  for (const char* name : {"room.tickwire", "player.tickwire"}) {
    Replay replay{regatta::schema(), path(name), {.player = "ann"}};
    replay.seek(240);
    expect_course_at_tick_240(replay.registry());
    EXPECT_THAT(replay.problems(), testing::IsEmpty());
  }
  const Verification result = verify(regatta::simulation(), path("room.tickwire"));
  EXPECT_TRUE(result) << result;
  EXPECT_EQ(result.tick, 240);
}

TEST_F(Version1Point1, ItsSaveGoesOnAsTheRoomWouldHave) {
  Harness game{regatta::simulation(), {.tick_rate = 20, .save = copy_of_save()}};
  expect_course_at_tick_240(game.room().registry());
  EXPECT_EQ(game.room().registry().global().get<int>("saved"), 240);
  EXPECT_EQ(game.room().setting<int>("budget"), 300);
  game.tick(30);

  Harness unbroken{regatta::simulation(), {.tick_rate = 20, .seed = 7}};
  unbroken.tick(270);
  const auto facts = [](const Registry& world) {
    const ConstEntity buoy = world[{"buoy", 3}];
    return std::pair{buoy.get<regatta::Hull>().x, buoy.get<regatta::Buoy>().lamp};
  };
  EXPECT_EQ(facts(game.room().registry()), facts(unbroken.room().registry()));
}

TEST_F(Version1Point1, ItsSavePrintsAsItDidAndThatIsAScene) {
  const Finished state = run(client({"state", path("room.save")}));
  EXPECT_TRUE(covers(Json::parse(state.out), Json::parse(bytes("save.json"))));
  Harness game{regatta::simulation(), {.scene = path("save.json")}};
  expect_course_at_tick_240(game.room().registry());
}

}  // namespace
}  // namespace tickwire::test
