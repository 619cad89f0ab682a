// The code of rooms.md, visibility.md, slow-links.md, recordings.md and saves.md, in docs/guides.
#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/replay.hpp>
#include <tickwire/save.hpp>
#include <tickwire/verify.hpp>
#include <tickwire/view.hpp>

#include "support/scratch_folder.hpp"

namespace manual::room {
namespace {

struct Body {
  float x, y, mass;
};
struct LightBody {
  float x, y;
};
struct Flag {
  double x;
};
struct Orders {
  std::string text;
};
struct Fuel {
  int litres;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y, mass))
BOOST_DESCRIBE_STRUCT(LightBody, (), (x, y))
BOOST_DESCRIBE_STRUCT(Flag, (), (x))
BOOST_DESCRIBE_STRUCT(Orders, (), (text))
BOOST_DESCRIBE_STRUCT(Fuel, (), (litres))

tickwire::Schema schema() {
  tickwire::Schema s{"field"};
  s.component<Body>("Body").position(&Body::x, &Body::y);
  s.component<Flag>("Flag");
  s.component<Orders>("Orders").owner_only();
  s.component<Fuel>("Fuel").rate(5);  // five samples a second
  return s;
}

void hill(tickwire::Room& room) {
  const auto round_ticks = room.setting<std::uint64_t>("round_ticks", 3600, 1, 100'000);
  room.on_start([&room] {
    room.registry().create(Flag{room.random().real(0, 100)});  // again for each round
  });
  room.systems().add("referee", [round_ticks](tickwire::Room& same) {
    if (same.tick() == 3 * round_ticks) return same.finish("three rounds are over");
    if (same.tick() % round_ticks == 0) same.reset_world();
  });
}

void patrol(tickwire::Room& room) {
  room.on_join([&room](tickwire::Player player) {
    const tickwire::Team team{static_cast<std::uint32_t>(room.players().size() % 2)};
    player.sees(team);
    player.entity().set(Body{0, 0}, Orders{"hold the bridge"}, tickwire::visible_to(team));
  });
}

TEST(TheRoomsGuide, EachOfThreeRoundsHasAFlagOfItsOwn) {
  tickwire::Harness game{schema(), hill, {.settings = {{"round_ticks", "10"}}}};
  auto& watcher = game.spectate();
  std::set<double> places;
  watcher.on_tick(
      [&] { watcher.registry().each([&](const Flag& flag) { places.insert(flag.x); }); });
  ASSERT_TRUE(game.tick_until([&] { return game.room().result().has_value(); }));
  EXPECT_EQ(std::tuple(game.room().tick(), places.size(), watcher.registry().size()),
            std::tuple(30, 3, 1));
}

TEST(TheVisibilityGuide, APlayerSeesItsTeamNearbyWithItsTurrets) {
  tickwire::Harness game{schema(), [](tickwire::Room& room) {
                           patrol(room);
                           room.use_grid(200);
                           room.visibility_follows("ChildOf");
                         }};
  auto& ann = game.join("ann");
  auto& enemy = game.join("bob");
  const tickwire::EntityId ally = game.join("cy").entity().value();
  tickwire::Registry& world = game.room().registry();
  const tickwire::Entity turret = world.create().set_relation("ChildOf", ally);
  const tickwire::Entity distant = world.create(Body{1000, 0});
  game.tick();
  EXPECT_TRUE(ann.registry().find(turret) && !ann.registry().get(ally).has<Orders>());
  EXPECT_FALSE(ann.registry().find(distant));
  EXPECT_EQ(enemy.registry().size(), 1);
}

TEST(TheSlowLinksGuide, FuelAndFarCellsAreSampled) {
  tickwire::Harness game{
      schema(), [](tickwire::Room& room) {
        patrol(room);
        room.use_grid(200).set_far_rate(50, 10);  // ten a second, in the cells beyond 50
        room.registry().create_with_uid("truck", Body{230, 0});
        room.registry().global().set(Fuel{1000});
        room.systems().add("burn", [](Fuel& fuel) { --fuel.litres; });
        room.systems().add("load", [](Body& body, tickwire::Without<Orders>) { ++body.mass; });
      }};
  auto& ann = game.join("ann");
  std::pair changes{0, 0};
  ann.on_change<Fuel>([&](auto...) { ++changes.first; });
  ann.on_change<Body>([&](auto...) { ++changes.second; });
  game.tick(60);
  EXPECT_EQ(changes, std::pair(5, 10));
}

tickwire::Simulation simulation() { return {schema(), patrol}; }

int bodies_drawn = 0;
void draw(const Body&) { ++bodies_drawn; }

TEST(TheRecordingsGuide, AMatchIsDrawnAndVerified) {
  const tickwire::test::ScratchFolder folder;
  const std::string file = folder / "match.tickwire";
  tickwire::Harness game{simulation(), {.record = file}};
  game.join("ann");
  game.tick(620);
  game.stop();

  tickwire::Replay replay{schema(), file, {.player = "ann"}};
  const tickwire::View view{replay};
  replay.seek(600);
  while (replay.poll()) view.registry().each([](const Body& body) { draw(body); });
  EXPECT_GT(bodies_drawn, 0);
  EXPECT_EQ(replay.tick(), 621);
  const tickwire::Verification result = tickwire::verify(simulation(), file);
  EXPECT_TRUE(result) << result;
}

TEST(TheSavesGuide, ALoadSaysWhatItDropped) {
  const tickwire::test::ScratchFolder folder;
  const std::string file = folder / "world.save";
  tickwire::Registry registry;
  const tickwire::EntityId rock = registry.create(Body{1, 2, 3});
  const auto newer_schema = [] {
    tickwire::Schema newer{"field"};
    newer.component<LightBody>("Body");
    return newer;
  };
  std::vector<std::string> shown;
  const auto show = [&](const std::string& text) { shown.push_back(text); };

  tickwire::save_registry(registry, schema(), file);

  const tickwire::LoadReport report = tickwire::load_registry(registry, newer_schema(), file);
  for (const std::string& part : report.dropped) show(part);  // such as "field Body.mass"
  EXPECT_THAT(shown, testing::ElementsAre("field Body.mass"));
  EXPECT_EQ(registry.get(rock).get<LightBody>().y, 2);
}

}  // namespace
}  // namespace manual::room
