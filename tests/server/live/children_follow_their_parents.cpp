#include <tickwire/matchers.hpp>

namespace tickwire::test {
namespace {

struct Mount {
  float x = 0, y = 0;
};
BOOST_DESCRIBE_STRUCT(Mount, (), (x, y))

Schema mount_schema() {
  Schema schema{"mounts"};
  schema.component<Mount>("Mount").position(&Mount::x, &Mount::y);
  schema.component<int>("int");
  schema.event<int>("Bang");
  return schema;
}

class FollowedParents : public testing::Test {
 protected:
  FollowedParents() {
    player.sees(Team{1});
    player.entity().set(Mount{100, 100});
  }

  /// Which of the tank, its turret and the turret's gun ann has after the next tick.
  std::string seen() {
    game.tick();
    EXPECT_THAT(ann, InSync());
    std::string text;
    for (const Entity entity : {tank, turret, gun}) text += ann.registry().find(entity) ? 'x' : '-';
    return text;
  }

  Harness game{mount_schema(), [](Room& room) { room.use_grid(10).visibility_follows("ChildOf"); }};
  Registry& world = game.room().registry();
  TestClient& ann = game.join("ann");
  Player player = game.room().players().at(0);
  Entity tank = world.create(Mount{100, 100});
  // Its place is relative to the tank's.
  Entity turret = world.create(Mount{0, 1}).set_relation("ChildOf", tank);
  Entity gun = world.create().set_relation("ChildOf", turret);
};

TEST_F(FollowedParents, GiveTheirAudience) {
  tank.set(visible_to(Team{2}));
  EXPECT_EQ(seen(), "---");
  tank.get<Audience>().add(Team{1});
  EXPECT_EQ(seen(), "xxx");
  tank.set(Audience{}, owned_by(player.id()));
  EXPECT_EQ(seen(), "xxx");
  tank.remove<Owner>();
  EXPECT_EQ(seen(), "---");
  tank.remove<Audience>();
  EXPECT_EQ(seen(), "xxx");
}

TEST_F(FollowedParents, GiveTheirCellOnEveryTickOfAJourney) {
  for (int step = 0; step < 40; ++step) {
    tank.get<Mount>().x += 1;
    EXPECT_THAT(seen(), testing::AnyOf("xxx", "---"));
  }
  EXPECT_EQ(seen(), "---");
  player.set_viewpoints({gun.id()});
  EXPECT_EQ(seen(), "xxx");
}

TEST_F(FollowedParents, LoseToAChildsOwnAudienceButNotToAnInheritedOne) {
  turret.set(visible_to(Team{2}));
  EXPECT_EQ(seen(), "x--");
  const Entity prefab = world.create(7, Audience{});
  turret.remove<Audience>().set_relation(is_a, prefab);
  EXPECT_EQ(seen(), "xxx");
  EXPECT_EQ(ann.registry().get(turret).get<int>(), 7);
}

TEST_F(FollowedParents, AreLeftWhenTheRelationGoes) {
  tank.set(Audience{});
  EXPECT_EQ(seen(), "---");
  gun.set_relation("ChildOf", player.entity());
  EXPECT_EQ(seen(), "--x");
  turret.set(Mount{100, 100});
  tank.destroy();
  EXPECT_EQ(seen(), "-xx");
}

TEST_F(FollowedParents, InACircleHideEachOther) {
  tank.set_relation("ChildOf", gun);
  EXPECT_EQ(seen(), "---");
  gun.set(visible_to(Team{1}));
  EXPECT_EQ(seen(), "x-x");
}

TEST_F(FollowedParents, LeadALongChainWhicheverEndWasMadeFirst) {
  std::vector<Entity> links;
  links.reserve(60);
  for (int i = 0; i < 60; ++i) links.push_back(world.create(Mount{1, 0}));
  for (std::size_t i = 0; i < links.size(); ++i) {
    links[i].set_relation("ChildOf", i == 29 ? gun : links[i < 29 ? i + 1 : i - 1]);
  }
  EXPECT_EQ(seen(), "xxx");
  EXPECT_TRUE(ann.registry().find(links.front()) && ann.registry().find(links.back()));
  tank.remove<Mount>();
  EXPECT_EQ(seen(), "x--");
  turret.set(Mount{100, 100});
  EXPECT_EQ(seen(), "xxx");
  EXPECT_TRUE(ann.registry().find(links.front()) && ann.registry().find(links.back()));
}

TEST_F(FollowedParents, DecideWhoGetsAChildsEvents) {
  std::vector<int> heard;
  ann.on_event([&](const int& number) { heard.push_back(number); });
  game.room().send(1, gun.id());
  game.tick();
  tank.set(Audience{});
  game.room().send(2, gun.id());
  game.tick();
  EXPECT_THAT(heard, testing::ElementsAre(1));
}

TEST_F(FollowedParents, AreDeclaredInSetUpAndAreNotPrefabs) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([&] { game.room().visibility_follows("In"); },
              ThrowsMessage<Error>(HasSubstr("set-up")));
  EXPECT_THAT([] { Harness(mount_schema(), [](Room& room) { room.visibility_follows(is_a); }); },
              ThrowsMessage<Error>(HasSubstr("other than IsA")));
}

}  // namespace
}  // namespace tickwire::test
