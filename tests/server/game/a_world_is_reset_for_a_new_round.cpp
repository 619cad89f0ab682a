#include "games/sample_game.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class NewRound : public testing::Test {
 protected:
  static void set_up(Room& room) {
    room.use_grid(100).registry().cascade("Aboard");
    room.on_start([&room] { room.registry().create_with_uid("ship", Body{1, 1}, Health{10}); });
    room.on_join([](Player player) { player.entity().set(Body{0, 0}, Ammo{3}); });
  }

  Harness harness{sample_schema(), set_up};
  Room& room = harness.room();
  Registry& world = room.registry();
  TestClient& ann = harness.join("ann");
  Player player = room.players().at(0);
};

TEST_F(NewRound, TheWorldIsMadeAfreshAndClientsFollow) {
  const EntityId old_ship = world["ship"].set(Health{1});
  world["wreck"];
  world.global().set_named("round", 1);
  harness.tick();
  HookLog hooks{ann};
  room.reset_world();
  harness.tick();
  EXPECT_THAT(hooks.take(), ElementsAre("destroy ship", "destroy wreck", "create ship"));
  EXPECT_FALSE(world.find(old_ship));
  EXPECT_EQ(ann.registry()["ship"].get<Health>().amount, 10);
  EXPECT_EQ(ann.registry().global().get<int>("round"), 1);
  EXPECT_THAT(ann, InSync());
}

TEST_F(NewRound, APlayerKeepsItsEntityWithItsPrefabWhateverItWasAboard) {
  const Entity prefab = world["archer"].set(Health{7}).add_relation("Aboard", world["ship"]);
  player.entity().set_relation(is_a, prefab).add_relation("Aboard", world["ship"]);
  const EntityId before = player.entity();
  room.reset_world();
  harness.tick();
  EXPECT_EQ(ann.entity().value().id(), before);
  EXPECT_EQ(ann.entity().value().get<Health>().amount, 7);
  EXPECT_EQ(ann.entity().value().get<Ammo>().count, 3);
}

TEST_F(NewRound, ADeadPlayerGetsAnEntityAndLooksFromIt) {
  player.set_viewpoints({world["ship"]});
  player.entity().destroy();
  room.on_start([&] { player.entity().set(Body{2, 2}, Ammo{9}); });
  room.reset_world();
  harness.tick();
  EXPECT_EQ(ann.entity().value().get<Ammo>().count, 9);
  EXPECT_TRUE(ann.registry().find("ship"));
}

TEST_F(NewRound, ItWorksInTheMiddleOfASystemsLoop) {
  world.create(Health{0});
  int visits = 0;
  room.systems().add("judge", [&](const Health&) {
    ++visits;
    room.reset_world();
  });
  harness.tick();
  EXPECT_EQ(visits, 1);
  EXPECT_EQ(world.size(), 2);
  EXPECT_THAT(ann, InSync());
}

TEST_F(NewRound, ItCompletesEvenIfAHookThrows) {
  world["wreck"];
  world.on_remove([](Entity) { throw Error("no"); });
  EXPECT_THAT([&] { room.reset_world(); }, ThrowsMessage<Error>("no"));
  EXPECT_FALSE(world.find("wreck"));
  EXPECT_TRUE(world.find("ship"));
}

TEST_F(NewRound, ItIsRefusedWithinItselfAndBeforeTheRoomHasStarted) {
  room.on_start([&] { room.reset_world(); });
  EXPECT_THAT([&] { room.reset_world(); }, ThrowsMessage<Error>(HasSubstr("within itself")));
  EXPECT_THAT([] { Harness(sample_schema(), [](Room& early) { early.reset_world(); }); },
              ThrowsMessage<Error>(HasSubstr("has started")));
}

}  // namespace
}  // namespace tickwire::test
