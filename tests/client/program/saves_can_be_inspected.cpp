#include <tickwire/harness.hpp>
#include <tickwire/save.hpp>

#include "games/chaos.hpp"
#include "games/quarry.hpp"
#include "games/sample_game.hpp"
#include "save/save_container.hpp"
#include "support/programs.hpp"
#include "tickwire/v1/save.pb.h"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

class SavesOfChaos : public testing::TestWithParam<std::uint64_t> {};
INSTANTIATE_TEST_SUITE_P(Seeds, SavesOfChaos, testing::Range<std::uint64_t>(1, 4));

TEST_P(SavesOfChaos, PrintAsASceneOfTheSameWorld) {
  const ScratchFolder folder;
  Harness chaos{sample_schema(),
                [](Room& room) { set_up_chaos(room, false); },
                {.seed = GetParam(), .record = folder / "chaos", .save = folder / "chaos.save"}};
  chaos.tick(80);
  chaos.stop();
  const Finished printed = run(client({"state", folder / "chaos.save"}));
  ASSERT_EQ(printed.status, 0) << printed.err;
  EXPECT_GT(lines_of(printed.out).size(), 10);

  Harness{sample_schema(),
          [](Room&) {},
          {.scene = folder.write("scene.json", printed.out),
           .record = folder / "copy",
           .save = folder / "copy.save"}}
      .stop();
  // Recordings owe nothing to the reader of saves.
  EXPECT_EQ(run(client({"state", folder / "copy"})).out,
            run(client({"state", folder / "chaos"})).out);
  EXPECT_EQ(run(client({"state", folder / "copy.save"})).out, printed.out);
}

class SavedQuarry : public testing::Test {
 protected:
  SavedQuarry() {
    Harness game{quarry::simulation(), {.seed = 7, .save = path_}};
    game.join("ann\x1b");
    game.room().registry().create_with_uid("raft", quarry::Drift{0.123456F, 0});
    game.room().systems().add("idle", [](Room&) {}).disable("idle");
    game.tick(9);
    entities_ = game.room().registry().size();
    game.stop();
  }

  ScratchFolder folder_;
  std::string path_ = folder_ / "room.save";
  std::size_t entities_ = 0;
};

TEST_F(SavedQuarry, StateHasWhatOnlyTheServerKnows) {
  const Finished state = run(client({"state", path_, "--tick", "10"}));
  EXPECT_THAT(state.out, HasSubstr(R"("raft", "components": {"Drift": {"x": 0.123456, "y": 0}})"));
  EXPECT_THAT(state.out, HasSubstr("tickwire.Owner"));
  EXPECT_TRUE(failed_with(run(client({"state", path_, "--tick", "9"})), 1, "holds only tick 10"));
  EXPECT_TRUE(failed_with(run(client({"state", path_, "--as", "ann"})), 2, "not a save"));
}

TEST_F(SavedQuarry, InfoNamesItsTickAndPlayers) {
  const Json info = Json::parse(run(client({"info", path_, "--json"})).out);
  EXPECT_EQ(std::tuple(info["kind"], info["game"], info["tick"], info["seed"], info["entities"]),
            std::tuple("save", "quarry", 10, 7, entities_));
  EXPECT_EQ(info["players"][0]["name"], "ann\x1b");
  EXPECT_EQ(info["disabled_systems"], Json{"idle"});
  EXPECT_GT(info["bytes_by_component"]["Drift"], 0);
  const std::string text = run(client({"info", path_})).out;
  EXPECT_THAT(text, testing::AllOf(HasSubstr("of a room, at tick 10"), HasSubstr("#1 ann"),
                                   testing::Not(HasSubstr("\x1b"))));
}

TEST_F(SavedQuarry, ABareRegistryHasNoRoom) {
  Registry world;
  world.create(quarry::Spot{1, 2}).destroy();
  world.create(quarry::Spot{3, 4});
  save_registry(world, quarry::simulation().schema, folder_ / "bare");
  const Json info = Json::parse(run(client({"info", folder_ / "bare", "--json"})).out);
  EXPECT_EQ(info["entities"], 1);
  EXPECT_FALSE(info.contains("tick"));
  EXPECT_THAT(run(client({"state", folder_ / "bare"})).out,
              HasSubstr(R"({"id": 4294967297, "components": {"Spot": {"x": 3, "y": 4}}})"));
}

TEST_F(SavedQuarry, DamageIsRefusedWithItsCause) {
  const std::string bytes = folder_.read("room.save");
  v1::Save save;
  ASSERT_TRUE(save.ParseFromString(detail::unpack_save(bytes)));
  save.mutable_pools(0)->set_entities(0, 1'000'000);
  const std::map<std::string, std::string> causes{
      {folder_.write("cut", bytes.substr(0, bytes.size() - 9)), "cut: the save is truncated"},
      {folder_.write("odd", detail::pack_save(save.SerializeAsString())), "parts do not agree"}};
  for (const auto& [file, cause] : causes) {
    for (const char* command : {"state", "info"}) {
      EXPECT_TRUE(failed_with(run(client({command, file})), 1, cause)) << command;
    }
  }
}

}  // namespace
}  // namespace tickwire::test
