// The code of docs/guides/fast-games.md.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <tickwire/harness.hpp>
#include <tickwire/history.hpp>
#include <tickwire/view.hpp>

namespace yard {
namespace {

using namespace std::chrono_literals;

struct Pawn {
  float x, y;
};
struct Stick {
  float x, y;
  bool lob;
};
struct Grenade {
  float x, y, fuse;
};
struct Fire {
  float y;
};
BOOST_DESCRIBE_STRUCT(Pawn, (), (x, y))
BOOST_DESCRIBE_STRUCT(Stick, (), (x, y, lob))
BOOST_DESCRIBE_STRUCT(Grenade, (), (x, y, fuse))
BOOST_DESCRIBE_STRUCT(Fire, (), (y))

void plain_rules(tickwire::Room& room) {
  room.on_join([](tickwire::Player player) { player.entity().set(Pawn{0, 0}); });
  room.on_command([](tickwire::Player player, const Stick& stick) {
    player.entity().get<Pawn>().x += stick.x / 10;
    player.entity().get<Pawn>().y += stick.y / 10;
  });
}

tickwire::Schema schema() {
  tickwire::Schema s{"yard"};
  s.command<Stick>("Stick").each_tick();
  s.command<Fire>("Fire");
  s.component<Pawn>("Pawn").precision(0.01).predicted();
  s.component<Grenade>("Grenade").precision(0.01).predicted();
  return s;
}

void walk(const tickwire::Input<Stick>& stick, Pawn& pawn, const tickwire::Step& step) {
  const auto metres = static_cast<float>(6 * step.seconds);
  pawn.x += std::clamp(stick->x, -1.0F, 1.0F) * metres;
  pawn.y += std::clamp(stick->y, -1.0F, 1.0F) * metres;
}

void lob(const tickwire::Input<Stick>& stick, const Pawn& pawn, tickwire::Registry& registry) {
  if (!stick.pressed(&Stick::lob)) return;
  registry.create(Grenade{pawn.x, pawn.y, 2}, tickwire::owned_by(stick.player));
}

void fly(tickwire::Entity entity, Grenade& grenade, const tickwire::Step& step) {
  grenade.x += static_cast<float>(10 * step.seconds);
  grenade.fuse -= static_cast<float>(step.seconds);
  if (grenade.fuse <= 0) entity.destroy();
}

void movement(tickwire::Systems& systems) {
  systems.add<walk>("walk").add<lob>("lob").add<fly>("fly");
}

void rules(tickwire::Room& room) {
  movement(room.systems());
  room.on_join([](tickwire::Player player) { player.entity().set(Pawn{0, 0}); });

  const tickwire::History<Pawn> past{room, std::chrono::milliseconds(500)};
  room.on_command([past](tickwire::Player player, const Fire& fire) {
    past.seen_by(player).each([&](tickwire::Entity target, const Pawn& was) {
      if (target != player.entity() && std::abs(was.y - fire.y) < 0.4F) target.add_tag("hit");
    });
  });
}

// The game's own input and output.
std::function<Stick()> read_stick;
std::function<void()> wait_for_next_frame;
std::vector<float> pawns_drawn;
int grenades_drawn = 0;
void draw(const Pawn& pawn) { pawns_drawn.push_back(pawn.x); }
void draw(const Grenade&) { ++grenades_drawn; }

void play(tickwire::Client& client) {
  tickwire::View view{client, movement};
  while (client.poll()) {
    client.send(read_stick());
    view.registry().each([](const Pawn& pawn) { draw(pawn); });
    view.registry().each([](const Grenade& grenade) { draw(grenade); });
    wait_for_next_frame();
  }
}

TEST(TheFastGame, AtFirstAPlayerWaitsARoundTripToMove) {
  tickwire::Schema plain{"yard"};
  plain.component<Pawn>("Pawn");
  plain.command<Stick>("Stick");
  tickwire::Harness game{plain, plain_rules};
  tickwire::TestClient& ann = game.join("ann", {.latency = 50ms});
  ann.send(Stick{1, 0, false});
  game.tick(5);
  EXPECT_EQ(ann.entity().value().get<Pawn>().x, 0);
  game.tick(2);
  EXPECT_EQ(ann.entity().value().get<Pawn>().x, 0.1F);
}

TEST(TheFastGame, ItsPawnAndItsGrenadeShowInTheFrameOfTheInput) {
  tickwire::Harness game{schema(), rules};
  tickwire::TestClient& ann = game.join("ann", {.latency = 50ms});
  int frame = 0;
  pawns_drawn.clear();
  grenades_drawn = 0;
  read_stick = [&] { return frame < 60 ? Stick{} : Stick{1, 0, true}; };
  wait_for_next_frame = [&] { ++frame <= 60 ? game.tick() : ann.leave(); };
  play(ann);
  EXPECT_GT(pawns_drawn.back(), 0);
  EXPECT_EQ(pawns_drawn.end()[-2], 0);
  EXPECT_EQ(grenades_drawn, 1);
}

TEST(TheFastGame, AShotAtWhatIsDrawnHitsAndOneAtWhereTheTargetIsMisses) {
  tickwire::Harness game{schema(), rules};
  tickwire::TestClient& ann = game.join("ann", {.latency = 100ms});
  game.join("bob").send(Stick{0, 1, false});
  const tickwire::Entity bob = game.room().players().back().entity();
  const tickwire::View view{ann};
  game.tick(120);
  ASSERT_TRUE(view.find(bob));
  ann.send(Fire{bob.get<Pawn>().y});
  game.tick(20);
  EXPECT_FALSE(bob.has_tag("hit"));
  ann.send(Fire{view.find(bob).value().get<Pawn>().y});
  game.tick(20);
  EXPECT_TRUE(bob.has_tag("hit"));
}

}  // namespace
}  // namespace yard
