#include "games/sample_game.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Team red{1};
constexpr Team blue{2};

class Visibility : public testing::Test {
 protected:
  Player player(const TestClient& client) { return *harness.room().find(*client.player()); }

  Harness harness{sample_schema(), [](Room& room) {
                    room.use_grid(100);
                    room.on_join([](Player joined) {
                      joined.sees(joined.name() == "ann" ? red : blue);
                      joined.entity().set(Body{50, 50});
                    });
                  }};
  Registry& world = harness.room().registry();
  TestClient& ann = harness.join("ann");
  TestClient& bob = harness.join("bob");
  HookLog hooks{ann};
};

TEST_F(Visibility, NothingOfAHiddenEntityIsInTheBytes) {
  TestClient& spectator = harness.spectate();
  world["MARKER-uid"]
      .set(visible_to(blue), Bag{"MARKER-label"})
      .add_tag("MARKER-tag")
      .set_named("MARKER-name", 1);
  world["public"].add_tag(Key("plot", "MARKER-plot"));
  harness.tick();
  world["MARKER-uid"].get<Bag>().label = "MARKER-changed";
  harness.tick();
  ann.drop();
  harness.tick(20);
  ASSERT_THAT(ann, InSync());
  EXPECT_THAT(ann.received(), Not(HasSubstr("MARKER")));
  for (const TestClient* allowed : {&bob, &spectator}) {
    for (const char* marker :
         {"MARKER-uid", "MARKER-label", "MARKER-tag", "MARKER-name", "MARKER-changed"}) {
      EXPECT_THAT(allowed->received(), HasSubstr(marker));
    }
    EXPECT_THAT(allowed->received(), Not(HasSubstr("MARKER-plot")));
  }
}

TEST_F(Visibility, OwnerOnlyComponentsFollowTheOwner) {
  // In the plain encoding, its zigzag varint is these five bytes.
  const std::string marker = "\xf2\xf1\xf3\xf4\x05";
  const TestClient& plain_owner = harness.connect({.name = "bob", .encoding = Encoding::plain});
  const TestClient& plain_other = harness.connect({.name = "ann", .encoding = Encoding::plain});
  harness.tick();
  hooks.take();
  const Entity turret = world["turret"].set(Ammo{0x5e9cf8f2 / 2}, owned_by(blue));
  harness.tick();
  EXPECT_THAT(plain_owner.received(), HasSubstr(marker));
  EXPECT_THAT(plain_other.received(), Not(HasSubstr(marker)));
  EXPECT_TRUE(bob.registry()["turret"].has<Ammo>());
  EXPECT_FALSE(ann.registry()["turret"].has<Ammo>());

  turret.set(owned_by(red));
  harness.tick();
  EXPECT_TRUE(ann.registry()["turret"].has<Ammo>());
  EXPECT_FALSE(bob.registry()["turret"].has<Ammo>());
  EXPECT_THAT(hooks.take(), ElementsAre("create turret"));
}

TEST_F(Visibility, HiddenIsNotDestroyedAndWhatReturnsIsCurrent) {
  const Entity scout = world["scout"].set(Health{1});
  harness.tick();
  scout.set(visible_to(blue));
  harness.tick();
  scout.set(Health{2});
  harness.tick();
  player(ann).sees(blue);
  harness.tick();
  EXPECT_EQ(ann.registry()["scout"].get<Health>().amount, 2);
  scout.destroy();
  harness.tick();
  EXPECT_THAT(hooks.take(),
              ElementsAre("create scout", "hide scout", "create scout", "destroy scout"));
}

TEST_F(Visibility, AMoveBetweenVisibleGroupsFiresNothing) {
  const Entity walker =
      world["walker"].set(Body{50, 50}, Health{1}).add_relation("Likes", world["home"]);
  harness.tick();
  hooks.take();
  for (const float x : {140.0F, -40.0F, 50.0F}) {
    walker.set(Body{x, 50}, x > 0 ? visible_to(red) : visible_to(red, blue));
    harness.tick();
    EXPECT_EQ(ann.registry()["walker"].get<Body>().x, x);
  }
  EXPECT_THAT(hooks.take(), IsEmpty());
}

TEST_F(Visibility, ARelationShowsWhileBothEndsDo) {
  const Entity spy = world["spy"].set(visible_to(blue));
  world["fan"].add_relation("Likes", spy).set_link(spy, 7).set(Aim{spy});
  harness.tick();
  const ConstEntity fan = ann.registry()["fan"];
  EXPECT_THAT(fan.targets("Likes"), IsEmpty());
  EXPECT_EQ(fan.get<Aim>().at, spy.id());
  spy.remove<Audience>();
  harness.tick();
  EXPECT_EQ(fan.get_link<int>(spy), 7);
  spy.set(visible_to());
  harness.tick();
  EXPECT_THAT(hooks.take(),
              ElementsAre("create fan", "create spy", "relate fan", "hide spy", "unrelate fan"));
}

TEST_F(Visibility, APrefabKeepsToItsAudienceWhichItsInstancesInherit) {
  const Entity prefab =
      world["ninja"].set(Health{9}, Bag{"MARKER"}, Body{5000, 5000}, visible_to(blue));
  const EntityId instance = prefab.instantiate();
  harness.tick();
  EXPECT_THAT(ann.received(), Not(HasSubstr("MARKER")));
  EXPECT_FALSE(ann.registry().find(instance));
  EXPECT_EQ(bob.registry().get(instance).get<Health>().amount, 9);
  prefab.get<Audience>().add(red);
  harness.tick();
  EXPECT_EQ(ann.registry().get(instance).get<Health>().amount, 9);
}

TEST_F(Visibility, AHiddenPrefabGoesToWhoeverSeesAnHeirAndOnlyForThatLong) {
  const Entity middle = world["base"].set(Health{9}, visible_to()).instantiate();
  const Entity instance = middle.instantiate(visible_to(red));
  harness.tick();
  EXPECT_EQ(ann.registry().get(instance).get<Health>().amount, 9);
  EXPECT_FALSE(bob.registry().find("base"));

  instance.remove<Audience>().set(owned_by(player(bob)));
  harness.tick();
  EXPECT_FALSE(ann.registry().find("base"));
  EXPECT_EQ(bob.registry().get(instance).get<Health>().amount, 9);

  instance.destroy();
  harness.tick();
  EXPECT_FALSE(bob.registry().find("base"));
}

TEST_F(Visibility, AnEventAtAHiddenPrefabIsHiddenToo) {
  int heard = 0;
  ann.on_event([&](const Bang&) { ++heard; });
  bob.on_event([&](const Bang&) { heard += 10; });
  const Entity prefab = world.create(visible_to(blue));
  prefab.instantiate();
  harness.room().send(Bang{}, prefab.id());
  harness.tick();
  EXPECT_EQ(heard, 10);

  const Entity shown = prefab.instantiate(visible_to(red));
  harness.room().send(Bang{}, prefab.id());
  harness.tick();
  EXPECT_EQ(heard, 21);

  shown.destroy();
  harness.room().send(Bang{}, prefab.id());
  harness.tick();
  EXPECT_EQ(heard, 31);
}

TEST_F(Visibility, APrefabWithoutAnAudienceIsPublicWhereverItIs) {
  world["tree"].set(Body{5000, 5000}).instantiate(visible_to(blue));
  harness.tick();
  EXPECT_TRUE(ann.registry().find("tree"));
}

TEST_F(Visibility, NothingFlickersAtABorder) {
  const Entity edge = world["edge"].set(Body{199, 50});
  world["beyond"].set(Body{250, 50});
  player(ann).entity().set(Body{95, 50});
  harness.tick();
  hooks.take();
  for (int tick = 0; tick < 10; ++tick) {
    player(ann).entity().set(Body{tick % 2 == 0 ? 91.0F : 95.0F, 50});
    edge.set(Body{tick % 2 == 0 ? 203.0F : 197.0F, 50});
    harness.tick();
  }
  EXPECT_THAT(hooks.take(), IsEmpty());
}

TEST_F(Visibility, ViewpointsAndTheRadiusDecideWhatIsNear) {
  const Entity tower = world["tower"].set(Body{5000, 5000});
  world["deer"].set(Body{5100, 4900});
  world["far"].set(Body{-3e30F, 0});
  world["nowhere"].set(Body{std::numeric_limits<float>::quiet_NaN(), 0});
  harness.tick();
  EXPECT_THAT(hooks.take(), ElementsAre("create nowhere"));
  player(ann).set_viewpoints({player(ann).entity(), tower});
  harness.tick();
  EXPECT_THAT(hooks.take(), ElementsAre("create tower", "create deer"));
  player(ann).set_view_radius(std::numeric_limits<double>::infinity());
  harness.tick();
  EXPECT_THAT(hooks.take(), ElementsAre("create far"));
}

TEST_F(Visibility, AGetOfWhatWasNotSentSaysWhy) {
  world["chest"].set(Secret{7}, Ammo{3}, owned_by(player(bob))).set_named("seed", 1);
  harness.tick();
  const ConstEntity chest = ann.registry()["chest"];
  const auto says = [](const char* why) { return testing::ThrowsMessage<Error>(HasSubstr(why)); };
  EXPECT_THAT([&] { chest.get<Secret>(); }, says("server-only"));
  EXPECT_THAT([&] { chest.get<int>("seed"); }, says("server-only"));
  EXPECT_THAT([&] { chest.get<Ammo>(); }, says("owner-only"));
  EXPECT_THAT([&] { chest.get<Health>(); }, says("use try_get"));
}

TEST(Grid, NeedsAPosition) {
  Schema schema{"flat"};
  schema.component<Health>("Health");
  EXPECT_THAT([&] { Harness(schema, [](Room& room) { room.use_grid(10); }); },
              testing::ThrowsMessage<Error>(HasSubstr("position()")));
}

}  // namespace
}  // namespace tickwire::test
