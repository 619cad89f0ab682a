#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/input.hpp>
#include <tickwire/matchers.hpp>
#include <tickwire/nearby.hpp>
#include <tickwire/parallel.hpp>
#include <tickwire/verify.hpp>
#include <tickwire/view.hpp>

#include "flock.hpp"
#include "support/metered_room.hpp"
#include "support/scratch_folder.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

struct Grain {
  float x, y;
};
struct Engraving {
  std::string text;
  int depth;
};
struct Chime {
  int number;
};
BOOST_DESCRIBE_STRUCT(Grain, (), (x, y))
BOOST_DESCRIBE_STRUCT(Engraving, (), (text, depth))
BOOST_DESCRIBE_STRUCT(Chime, (), (number))

// Enough entities for threads to share the encoding: in one group, or on a grid in many.
Simulation sandstorm(bool grid, bool secret) {
  Schema schema{"sandstorm"};
  schema.component<Grain>("Grain").precision(0.1).position(&Grain::x, &Grain::y);
  schema.component<Engraving>("Engraving");
  schema.event<Chime>("Chime");
  return {schema, [grid, secret](Room& room) {
            if (grid) room.use_grid(1000, 40).set_far_rate(100, 30);
            room.on_start([&room, grid, secret] {
              for (int i = 0; i < 38'000; ++i) {
                const Entity entity = room.registry().create(
                    Grain{static_cast<float>(i % 300), static_cast<float>(i % 299)});
                if (!grid || i % 50 == 0) entity.set(Engraving{"a", i});
                if (secret) entity.set(visible_to(Team{1}));
              }
            });
            room.on_join([](Player player) {
              player.entity().set(Grain{});
              player.sees(Team{1});
            });
            room.systems().add_parallel(
                "blow", [&room](ConstEntity self, Grain& grain, Engraving* engraving,
                                EntityRandom random, Deferred later) {
                  grain.x += static_cast<float>(random.real(-1, 1));
                  if (engraving != nullptr && random.chance(0.01)) engraving->text += 'b';
                  if (engraving != nullptr && random.chance(0.1)) ++engraving->depth;
                  if (self.has<Owner>() || !random.chance(0.001)) return;
                  later.destroy(self);
                  later.create(Grain{grain});
                  later.run([&room, number = random.integer(0, 99)] { room.send(Chime{number}); });
                });
          }};
}

struct Storm {
  const char* name;
  bool grid;
  bool secret;
};

class LargeRoom : public testing::TestWithParam<Storm> {};

TEST_P(LargeRoom, SendsTheSameBytesOnAnyThreadsAndEveryMirrorIsRight) {
  const ScratchFolder folder;
  const Simulation game = sandstorm(GetParam().grid, GetParam().secret);
  std::vector<std::string> streams;
  for (const std::size_t threads : {1, 8}) {
    MeteredRoom room(
        game,
        {.record = folder / std::to_string(threads), .checksum_interval = 2, .threads = threads});
    std::vector<std::string*> taps;
    for (const auto speaks : {MeteredRoom::Speaks::packed, MeteredRoom::Speaks::compact}) {
      taps.push_back(&room.add_tap(true, speaks));
    }
    room.run(1);
    // The welcome has random numbers.
    for (std::string* tap : taps) tap->clear();
    room.run(3);
    streams.push_back(*taps[0] + *taps[1]);
  }
  EXPECT_GT(streams[0].size(), 30'000U);
  EXPECT_TRUE(streams[0] == streams[1]);
  const Verification verified = verify(game, folder / "1", {.threads = 8});
  EXPECT_TRUE(verified) << verified;
  EXPECT_EQ(verified.tick, 4U);
}

TEST_P(LargeRoom, ReachesPlainAndThinnedClients) {
  Harness harness(sandstorm(GetParam().grid, GetParam().secret), {.threads = 4});
  TestClient& client = harness.connect(
      {.name = "ann", .encoding = GetParam().secret ? Encoding::plain : Encoding::packed});
  client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  harness.tick(2);
  const Player player = harness.room().players().at(0);
  player.set_budget(100'000);
  ASSERT_TRUE(harness.tick_until([&] { return player.stride() > 1; }, 40));
  const std::uint64_t seen = client.tick();
  ASSERT_TRUE(harness.tick_until([&] { return client.tick() > seen; }, 70));
  EXPECT_THAT(client, InSync());
}

INSTANTIATE_TEST_SUITE_P(Shapes, LargeRoom,
                         testing::Values(Storm{"OneGroup", false, false},
                                         Storm{"Cells", true, false},
                                         Storm{"Excerpt", false, true}),
                         [](const auto& each) { return each.param.name; });

TEST_F(ServerProgramTest, AFlockVerifiesWithOtherThreadsThanItWasRecordedWith) {
  for (const auto& [recorded, verified] : {std::pair{"1", "8"}, {"8", "1"}}) {
    const std::string file = folder / recorded;
    const auto ran = host({"flock", "--set", "birds=400", "--fast", "--ticks", "15", "--record",
                           file, "--threads", recorded});
    ASSERT_EQ(ran.status, 0) << ran.err;
    const auto checked = run({TICKWIRE_SERVER, "verify", file, "--threads", verified});
    EXPECT_THAT(checked.out, testing::HasSubstr("ticks 0 to 15 are as recorded"));
  }
}

RoomOptions small_flock(RoomOptions options = {}) {
  options.settings["birds"] = "150";
  return options;
}

TEST(Flock, GoesOnFromASaveAsIfItHadNotStopped) {
  const ScratchFolder folder;
  const auto birds_of = [](Harness& harness) {
    std::vector<std::pair<float, float>> birds;
    harness.room().registry().each(
        [&](const flocking::Bird& bird) { birds.emplace_back(bird.x, bird.y); });
    return birds;
  };
  Harness steady(flocking::simulation(), small_flock({.threads = 1}));
  Harness restarted(flocking::simulation(),
                    small_flock({.save = folder / "flock.save", .threads = 3}));
  steady.tick(30);
  restarted.tick(15);
  restarted.restart();
  restarted.tick(15);
  EXPECT_EQ(birds_of(restarted), birds_of(steady));
}

TEST(Flock, TurnsToFlyAsItsNeighborsDo) {
  Harness harness(flocking::simulation(), small_flock({.tick_rate = 20}));
  const Registry& world = harness.room().registry();
  const Nearby<flocking::Bird> birds{world, &flocking::Bird::x, &flocking::Bird::y};
  const auto share_aligned = [&] {
    double aligned = 0;
    world.each([&](const flocking::Bird& bird, const flocking::Velocity& own) {
      const auto& other =
          birds.nearest({bird.x, bird.y}, 2).back().entity.get<flocking::Velocity>();
      aligned += own.x * other.x + own.y * other.y > 0 ? 1 : 0;
    });
    return aligned / 150;
  };
  EXPECT_LT(share_aligned(), 0.65);
  harness.tick(60);
  EXPECT_GT(share_aligned(), 0.85);
}

TEST(NearbyIndex, FollowsAMirrorAndAView) {
  Harness harness(flocking::simulation(), small_flock());
  TestClient& client = harness.join("ann");
  View view{client};
  const std::array registries{&client.registry(), &view.registry()};
  const std::array indexes{
      Nearby<flocking::Bird>{*registries[0], &flocking::Bird::x, &flocking::Bird::y},
      Nearby<flocking::Bird>{*registries[1], &flocking::Bird::x, &flocking::Bird::y}};
  int checked = 0;
  for (int tick = 0; tick < 24; ++tick) {
    if (tick == 12) client.drop();
    harness.tick();
    for (std::size_t i = 0; i < 2; ++i) {
      registries[i]->each([&](const flocking::Bird& bird) {
        ++checked;
        ASSERT_EQ(indexes[i].nearest({bird.x, bird.y}, 1).at(0).distance, 0);
      });
    }
  }
  EXPECT_GT(checked, 40 * 150);
}

TEST(ParallelRoom, RefusesWhatItsThreadsCannotShare) {
  const std::vector<std::pair<std::function<void(Room&)>, const char*>> mistakes{
      {[](Room& room) { room.random()(); }, "take an EntityRandom"},
      {[](Room& room) { room.send(Chime{}); }, "Deferred::run"},
      {[](Room& room) { room.finish(); }, "Deferred::run"},
      {[](Room& room) { room.reset_world(); }, "Deferred::run"},
      {[](Room& room) { room.systems().disable("misuse"); }, "Deferred::run"},
      {[](Room& room) { room.players().at(0).kick("no"); }, "Deferred::run"},
      {[](Room& room) { room.players().at(0).sees(Team{1}); }, "Deferred::run"},
      {[](Room& room) { room.players().at(0).lag(); }, "Deferred::run"}};
  for (const auto& mistake : mistakes) {
    Harness harness(sandstorm(false, false).schema, [&](Room& room) {
      room.systems().add_parallel("misuse", [&](Grain&) { mistake.first(room); });
    });
    harness.join("ann");
    harness.room().registry().create(Grain{});
    EXPECT_THAT([&] { harness.tick(); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace tickwire::test
