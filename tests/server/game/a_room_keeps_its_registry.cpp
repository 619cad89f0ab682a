#include <tickwire/save.hpp>

#include "games/sample_game.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class ARunningRoom : public testing::Test {
 protected:
  ARunningRoom() {
    for (int i = 0; i < 50; ++i) other.create(Body{});
    save_registry(other, sample_schema(), folder / "level");
  }

  void expect_refused(const std::function<void()>& replace) {
    EXPECT_THAT(replace, ThrowsMessage<Error>(HasSubstr("room.reset_world()")));
    world["rock"].get<Health>().amount = 5;
    harness.tick();
    EXPECT_EQ(ann.registry()["rock"].get<Health>().amount, 5);
    EXPECT_EQ(ann.registry().size(), 2);
  }

  ScratchFolder folder;
  Registry other;
  Harness harness{sample_schema(), [](Room& room) { room.registry()["rock"].set(Health{1}); }};
  Registry& world = harness.room().registry();
  TestClient& ann = harness.join("ann");
};

TEST_F(ARunningRoom, RefusesALoad) {
  expect_refused([&] { load_registry(world, sample_schema(), folder / "level"); });
}

TEST_F(ARunningRoom, RefusesAnAssignment) {
  expect_refused([&] { world = Registry(); });
}

TEST_F(ARunningRoom, RefusesToBeAssignedFrom) {
  expect_refused([&] { other = std::move(world); });
}

TEST_F(ARunningRoom, RefusesASwapEitherWay) {
  expect_refused([&] { std::swap(world, other); });
  expect_refused([&] { std::swap(other, world); });
}

TEST_F(ARunningRoom, FailsWithTheReasonIfItIsMovedFrom) {
  const Registry taken = std::move(harness.room().registry());
  EXPECT_EQ(taken.size(), 0);
  EXPECT_THAT([&] { harness.tick(); }, ThrowsMessage<Error>(HasSubstr("cannot move from")));
  EXPECT_EQ(ann.close_reason().value().code, CloseCode::failed);
}

TEST_F(ARunningRoom, MayBeReplacedUntilItHasStarted) {
  Harness loading{
      sample_schema(), [&](Room& room) {
        room.registry() = Registry();
        room.on_start([&] { load_registry(room.registry(), sample_schema(), folder / "level"); });
      }};
  const TestClient& spectator = loading.spectate();
  EXPECT_EQ(spectator.registry().size(), 50);
  EXPECT_THAT(spectator, InSync());
}

TEST_F(ARunningRoom, MayReplaceItsSystemsFromASystem) {
  Systems& systems = harness.room().systems();
  std::vector<std::string> ran;
  systems.add("first", [&, word = std::string(40, 'a')] {
    systems = Systems();
    systems.add("next", [&] { ran.emplace_back("next"); });
    ran.push_back(word);
  });
  harness.tick(2);
  EXPECT_THAT(ran, testing::ElementsAre(std::string(40, 'a'), "next"));

  const Systems taken = std::move(harness.room().systems());
  harness.tick();
  EXPECT_EQ(ran.size(), 2);
}

TEST_F(ARunningRoom, NoRegistryCanBeAssignedToInItsOwnLoop) {
  EXPECT_THAT([&] { other.each([&](Body&) { other = Registry(); }); },
              ThrowsMessage<Error>(HasSubstr("inside a system, each() or hook")));
}

}  // namespace
}  // namespace tickwire::test
