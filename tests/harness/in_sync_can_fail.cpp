#include "games/sample_game.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Nothing here ticks after a change, so the room's groups still equal the mirror's.
class InSyncTest : public testing::Test {
 protected:
  InSyncTest() {
    harness.tick();
    EXPECT_THAT(ann, InSync());
  }

  Harness harness{sample_schema(), [](Room& room) {
                    room.use_grid(10);
                    room.on_join([](Player joined) { joined.entity().set(Body{0, 0}); });
                  }};
  Registry& world = harness.room().registry();
  Entity near = world["near"].set(Body{5, 5}, Health{1}, Ammo{2}, Secret{3});
  Entity far = world["far"].set(Body{500, 0});
  TestClient& ann = harness.join("ann");
};

TEST_F(InSyncTest, ItReadsTheRoomsRegistry) {
  near.get<Health>().amount = 7;
  near.get<Secret>().code = 8;
  EXPECT_THAT(ann.differences(), ElementsAre(HasSubstr("amount is 7 in the room and 1 in the")));
}

TEST_F(InSyncTest, ItFindsWhatShouldHaveBeenHidden) {
  near.set(visible_to(Team{1}));
  EXPECT_THAT(ann.differences(), ElementsAre(HasSubstr("(\"near\") is only in the mirror")));
  harness.room().players().at(0).sees(Team{1});
  EXPECT_THAT(ann, InSync());
  near.set(Body{23, 0});
  EXPECT_THAT(ann.differences(), ElementsAre(HasSubstr("is only in the mirror")));
}

TEST_F(InSyncTest, ItFindsWhatShouldHaveBeenSent) {
  far.set(Body{11, 0});
  EXPECT_THAT(ann, InSync());
  far.set(Body{10, -10});
  near.set(owned_by(*ann.player()));
  EXPECT_THAT(ann.differences(), ElementsAre(HasSubstr("Ammo.count is 2 in the room and absent"),
                                             HasSubstr("(\"far\") is only in the room")));
}

TEST_F(InSyncTest, ItReadsTheClientsRegistry) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): as a fault in the client would.
  const_cast<Registry&>(ann.registry())["near"].add_tag("stray").get<Health>().amount = 9;
  EXPECT_THAT(ann.differences(),
              ElementsAre(HasSubstr("amount is 1 in the room and 9"), HasSubstr("stray")));
}

TEST_F(InSyncTest, AHookThatThrowsKeepsNoOtherClientFromItsTick) {
  const TestClient& bob = harness.join("bob");
  ann.on_tick([] { throw 7; });
  EXPECT_THROW(harness.tick(), int);
  EXPECT_THAT(bob, InSync());
}

}  // namespace
}  // namespace tickwire::test
