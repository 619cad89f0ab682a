#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "games/ledger_game.hpp"
#include "support/scratch_folder.hpp"

namespace ledger {
namespace {

struct Forgotten {};
struct Scratch {};

TEST(Mistakes, AComponentOutsideTheSchemaIsNamedOnceAndCannotBeHooked) {
  Harness game{schema().transient<Scratch>(), rules};
  auto& watcher = game.spectate();
  game.room().registry().create(Forgotten{}, Scratch{}, Ledger{});
  testing::internal::CaptureStderr();
  game.tick(10);
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, AllOf(HasSubstr("Forgotten is not in the schema"), Not(HasSubstr("Scratch"))));
  EXPECT_EQ(std::ranges::count(log, '\n'), 1);
  EXPECT_THAT([&] { watcher.on_change<Forgotten>([](ConstEntity, auto*, auto*) {}); },
              ThrowsMessage<Error>(HasSubstr("server-only or not in the schema")));
}

TEST(Mistakes, ATypesNameIsNoComponentsName) {
  EXPECT_THAT([] { schema().owner_only_named<Ledger>("Ledger"); },
              ThrowsMessage<Error>(HasSubstr("component<T>(name).owner_only()")));
}

TEST(Mistakes, ASettingIsReadOnlyOnceDeclared) {
  Harness game{schema(),
               [](Room& room) {
                 room.setting("speed", 1.0);
                 room.setting("mode", "duel");
               },
               {.settings = {{"speed", "2.5"}}}};
  EXPECT_EQ(game.room().setting<float>("speed"), 2.5F);
  EXPECT_EQ(game.room().setting<std::string>("mode"), "duel");
  EXPECT_THAT([&] { game.room().setting<bool>("sped"); },
              ThrowsMessage<Error>(HasSubstr("\"sped\" has not been declared")));
}

TEST(Chance, RoomsWithoutASeedDifferAndStillVerify) {
  const test::ScratchFolder folder;
  const Simulation drawing{
      schema(), [](Room& room) {
        room.on_start(
            [&room] { room.registry().global().set(Remark{std::to_string(room.random()())}); });
      }};
  std::set<std::string> draws;
  for (const char* file : {"one", "two"}) {
    Harness game{drawing, {.seed = std::nullopt, .record = folder / file}};
    draws.insert(game.room().registry().global().get<Remark>().text);
    game.stop();
    EXPECT_TRUE(verify(drawing, folder / file));
  }
  EXPECT_EQ(draws.size(), 2);
}

TEST(Chance, IsADrawBelowTheProbability) {
  Random random{1};
  for (int round = 0; round < 1000; ++round) {
    const double draw = Random(random).real();
    EXPECT_FALSE(Random(random).chance(draw)) << round;
    EXPECT_TRUE(random.chance(std::nextafter(draw, 1))) << round;
  }
}

TEST(Chance, AShuffleGivesEveryOrderEqually) {
  Random random{1};
  std::map<std::array<int, 3>, int> counts;
  for (int i = 0; i < 6000; ++i) {
    std::array items{1, 2, 3};
    random.shuffle(items);
    ++counts[items];
  }
  EXPECT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 100);
}

TEST(Printing, IdsPrintAsTheirNumbers) {
  std::ostringstream out;
  out << EntityId::global() << ' ' << PlayerId{3} << ' ' << Team{4};
  EXPECT_EQ(out.str(), "4294967296 3 4");
}

}  // namespace
}  // namespace ledger
