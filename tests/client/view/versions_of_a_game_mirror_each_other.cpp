#include "games/sample_game.hpp"

namespace tickwire::test {
namespace {

struct OldShip {
  int hull = 0;
  float fuel = 0;
  std::string motto;
};
BOOST_DESCRIBE_STRUCT(OldShip, (), (hull, fuel, motto))
struct NewShip {
  int crew = 4;
  float fuel = 0;
  int armour = 0;
};
BOOST_DESCRIBE_STRUCT(NewShip, (), (crew, fuel, armour))
struct TextShip {
  std::string fuel;
};
BOOST_DESCRIBE_STRUCT(TextShip, (), (fuel))

Schema old_ships() {
  Schema schema{"ships"};
  schema.component<Health>("Health");
  schema.component<OldShip>("Ship");
  schema.component<Bag>("Bag");
  return schema;
}

Schema new_ships() {
  Schema schema{"ships"};
  schema.component<NewShip>("Vessel").formerly("Ship").formerly(&NewShip::armour, "hull");
  schema.component<Body>("Body");
  schema.component<Health>("Health");
  return schema;
}

TEST(Versions, ANewerClientMirrorsAnOlderServer) {
  Harness harness(old_ships(), [](Room& room) {
    room.registry()["ship"].set(OldShip{10, 2.5F, "onward"}, Health{3}, Bag{"unknown"});
    room.systems().add("wear", [](OldShip& ship) { --ship.hull; });
  });
  TestClient& client = harness.connect(new_ships());
  harness.tick(4);
  const ConstEntity ship = client.registry()["ship"];
  EXPECT_THAT(ship.get<NewShip>(), testing::FieldsAre(4, 2.5F, 6));
  EXPECT_EQ(ship.get<Health>().amount, 3);
  EXPECT_THAT(client, InSync());
}

TEST(Versions, AnOlderClientMirrorsANewerServer) {
  Harness harness(new_ships(), [](Room& room) {
    room.registry()["ship"].set(NewShip{9, 2.5F, 10}, Body{1, 1});
    room.systems().add("wear", [](NewShip& ship) { --ship.armour; });
  });
  TestClient& client = harness.connect(old_ships());
  harness.tick(4);
  EXPECT_THAT(client.registry()["ship"].get<OldShip>(), testing::FieldsAre(6, 2.5F, ""));
  EXPECT_THAT(client, InSync());
}

TEST(Versions, AClashOfTypesOrAnotherGameIsRefusedByName) {
  Harness harness(old_ships(), no_rules);
  Schema clashing{"ships"};
  clashing.component<TextShip>("Ship");
  TestClient& client = harness.connect(clashing);
  TestClient& stranger = harness.connect(sample_schema());
  harness.tick();
  ASSERT_TRUE(client.close_reason() && stranger.close_reason());
  EXPECT_EQ(client.close_reason()->code, CloseCode::refused);
  EXPECT_THAT(client.close_reason()->text, testing::HasSubstr("fuel"));
  EXPECT_THAT(stranger.close_reason()->text, testing::ContainsRegex("sample.*ships"));
}

}  // namespace
}  // namespace tickwire::test
