#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/matchers.hpp>

#include "games/convoy.hpp"
#include "support/scratch_folder.hpp"
#include "support/tap.hpp"
#include "swarm.hpp"

namespace convoy {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using namespace tickwire;

double cart_x(const Mirror& mirror) { return mirror.registry().find(Key(3)).value().get<Cart>().x; }
double fuel_used(const Mirror& mirror) {
  return mirror.registry().find(Key(3)).value().get<Fuel>().used;
}

TEST(Rate, SamplesAComponentAcrossCellsAndForEveryAudience) {
  for (const bool secret : {false, true}) {
    Harness harness(simulation(false));
    TestClient& player = harness.join("ann");
    TestClient& spectator = harness.spectate();
    if (secret) harness.room().registry().find(Key(3)).value().set(visible_to(*player.player()));
    harness.tick(fuel_period);
    for (int i = 0; i < 200; ++i) {
      harness.tick();
      const std::uint64_t tick = harness.room().tick();
      for (const TestClient* client : {&player, &spectator}) {
        ASSERT_EQ(cart_x(*client), tick);
        ASSERT_EQ(fuel_used(*client), tick - tick % fuel_period) << tick;
        ASSERT_THAT(*client, InSync());
      }
    }
  }
}

TEST(Rate, LeavesComingAndGoingImmediate) {
  Harness harness(simulation(false));
  const TestClient& client = harness.join("ann");
  const Entity born = harness.room().registry().create(Fuel{7});
  harness.tick();
  EXPECT_EQ(client.registry().get(born).get<Fuel>().used, 7);
  born.remove<Fuel>();
  harness.tick();
  EXPECT_FALSE(client.registry().get(born).has<Fuel>());
}

TEST(Rate, SendsTheLastChangeOfAWorldThatHasComeToRest) {
  Harness harness(schema(), [](Room& room) { room.registry().global().set(Fuel{1}); });
  const TestClient& client = harness.spectate();
  harness.room().registry().global().set(Fuel{2});
  harness.tick(fuel_period - 1);
  EXPECT_EQ(client.registry().global().get<Fuel>().used, 1);
  harness.tick();
  EXPECT_EQ(client.registry().global().get<Fuel>().used, 2);
}

TEST(Rate, TellsNeitherASecretsPastNorThatItWasSpotted) {
  Harness harness(schema(), [](Room&) {});
  const TestClient& owner = harness.join("ann");
  const TestClient& enemy = harness.join("bob");
  const Entity secret = harness.room().registry().create(Fuel{1}, visible_to(*owner.player()));
  harness.tick();
  secret.set(Fuel{2}, visible_to(*owner.player(), *enemy.player()));
  harness.tick();
  EXPECT_EQ(owner.registry().get(secret).get<Fuel>().used, 1);
  EXPECT_EQ(enemy.registry().get(secret).get<Fuel>().used, 2);
}

TEST(Rate, TheTickInWhichAGameFinishesIsExact) {
  Simulation game = simulation(true);
  game.set_up = [set_up = game.set_up](Room& room) {
    set_up(room);
    room.systems().add("end", [&room] { room.tick() == 17 ? room.finish("over") : void(); });
  };
  const test::ScratchFolder folder;
  Harness harness(game, {.record = folder / "match"});
  const TestClient& client = harness.join("ann");
  harness.tick(16);
  EXPECT_EQ(fuel_used(client), 17);
  EXPECT_EQ(cart_x(client), 17);
  EXPECT_TRUE(verify(game, folder / "match"));
}

TEST(FarCells, AreSampledNeverGoBackAndAreExactWhenNear) {
  for (const Encoding encoding : {Encoding::packed, Encoding::plain}) {
    Harness harness(simulation(true));
    TestClient& client = harness.connect({.name = "ann", .encoding = encoding});
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    client.on_remove([](ConstEntity) { ADD_FAILURE() << "an entity flickered"; });
    harness.tick();
    const Entity me = harness.room().players().at(0).entity();
    double last = 0;
    int old = 0;
    for (int i = 0; i < 500; ++i) {
      // The player comes to meet the carts, so cells change sides too.
      me.get<Cart>().x -= 0.25;
      harness.tick();
      const auto tick = static_cast<double>(harness.room().tick());
      const double x = cart_x(client);
      ASSERT_GE(x, std::exchange(last, x));
      ASSERT_GT(x, tick - far_period);
      if (std::abs(tick - me.get<const Cart>().x) <= near_radius) {
        ASSERT_EQ(x, tick);
      }
      ASSERT_THAT(client, InSync());
      old += x < tick ? 1 : 0;
    }
    EXPECT_GT(old, 200);
  }
}

TEST(FarCells, BirthsAndDeathsThereComeAtOnce) {
  Harness harness(simulation(true));
  TestClient& client = harness.join("ann");
  std::vector<Removal> removals;
  client.on_remove([&](ConstEntity, Removal why) { removals.push_back(why); });
  const Entity born = harness.room().registry().create(Cart{900, 900});
  harness.tick();
  EXPECT_EQ(client.registry().get(born).get<Cart>().x, 900);
  born.destroy();
  harness.tick();
  EXPECT_THAT(removals, testing::ElementsAre(Removal::destroyed));
}

TEST(FarCells, SaveBytesInEveryFormat) {
  using test::MeteredRoom;
  const auto bytes_with = [](bool far_cells, MeteredRoom::Speaks speaks) {
    Simulation game = swarm::simulation();
    game.set_up = [set_up = game.set_up, far_cells](Room& room) {
      set_up(room);
      if (far_cells) room.set_far_rate(100, 10);
    };
    MeteredRoom room(game,
                     {.settings = {{"entities", "500"}, {"view", "2048"}}, .checksum_interval = 1});
    test::Tap tap(room, true, speaks);
    room.run(1);
    const double bytes = room.run(120).bytes_per_client;
    tap.catch_up();
    return bytes;
  };
  using enum MeteredRoom::Speaks;
  for (const auto speaks : {compact, packed, plain}) {
    EXPECT_LT(bytes_with(true, speaks), 0.8 * bytes_with(false, speaks));
  }
}

TEST(Sampling, ValuesThatMakeNoSenseAreRefusedAtTheStart) {
  for (const double rate : {0.0, -5.0, std::nan(""), HUGE_VAL}) {
    EXPECT_THAT([&] { Schema("game").component<Fuel>("Fuel").rate(rate); },
                ThrowsMessage<Error>(HasSubstr("rate must be positive")));
    EXPECT_THAT(
        [&] { Harness(schema(), [&](Room& room) { room.use_grid(9).set_far_rate(1, rate); }); },
        ThrowsMessage<Error>(HasSubstr("positive rate")));
  }
  EXPECT_THAT([] { Harness(schema(), [](Room& room) { room.set_far_rate(1, 5); }); },
              ThrowsMessage<Error>(HasSubstr("after use_grid")));
}

}  // namespace
}  // namespace convoy
