#include <limits>
#include <numbers>
#include <tickwire/matchers.hpp>
#include <tickwire/view.hpp>

#include "arena.hpp"
#include "support/scratch_folder.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;
using tickwire::ConstEntity;
using tickwire::Entity;
using tickwire::Harness;
using tickwire::TestClient;

class ArenaDuel : public testing::Test {
 protected:
  Entity archer_of(const TestClient& client) {
    return game.room().find(*client.player())->entity();
  }
  void place(Body red_at, Body blue_at) {
    archer_of(red).set(red_at);
    archer_of(blue).set(blue_at);
    game.tick();
  }
  bool red_sees_blue() { return red.registry().find(archer_of(blue)).has_value(); }
  Match match() const { return red.registry().global().get<Match>(); }

  Harness game{simulation(),
               {.settings = {{"opponents", "0"}, {"round_seconds", "20"}, {"rounds", "2"}}}};
  TestClient& red = game.join("robin");
  TestClient& blue = game.join("marian");
};

TEST_F(ArenaDuel, EnemiesShowWithinSightAndBushesHideThem) {
  EXPECT_THAT(red.received(), Not(HasSubstr("marian")));
  place({10.5, 3.5}, {18.5, 3.5});
  EXPECT_TRUE(red_sees_blue());
  EXPECT_FALSE(red.registry().get(archer_of(blue)).has<Quiver>());
  place({10.5, 3.5}, {18.75, 3.5});
  EXPECT_FALSE(red_sees_blue());
  place({8.5, 2.5}, {12.5, 2.5});
  EXPECT_FALSE(red_sees_blue());
  EXPECT_TRUE(blue.registry().find(archer_of(red)));
}

TEST_F(ArenaDuel, ThreeHitsFellAnArcherWhoThenReturns) {
  int hits = 0;
  std::string news;
  blue.on_event([&](const Hit& hit) { hits += hit.target == blue.entity()->id() ? 1 : 0; });
  blue.on_event([&](const Kill& kill) { news = kill.archer + " shot " + kill.victim; });
  place({10.5, 3.5}, {15.5, 3.5});
  for (int shot = 1; shot <= 3; ++shot) {
    red.send(Shoot{0});
    ASSERT_TRUE(game.tick_until([&] { return !red.entity()->origins("shot_by").empty(); }, 60));
    EXPECT_EQ(red.entity()->get<Quiver>().arrows, full_quiver - shot);
    ASSERT_TRUE(game.tick_until([&] { return hits == shot; }, 60));
  }
  EXPECT_EQ(news, "robin shot marian");
  EXPECT_EQ(match().red, 3);
  EXPECT_EQ(red.entity()->get<Archer>().kills, 1);
  EXPECT_FALSE(blue.entity()->has<Body>());
  blue.send(Move{1, 0});
  blue.send(Shoot{1});
  game.tick(100);
  blue.send(Move{});
  game.tick(81);
  EXPECT_EQ(blue.entity()->get<Body>().x, field_width - 2.5);
  EXPECT_EQ(blue.entity()->get<Archer>().health, full_health);
  EXPECT_EQ(blue.entity()->get<Quiver>().arrows, full_quiver);
  EXPECT_EQ(red.entity()->get<Quiver>().arrows, full_quiver);
}

TEST_F(ArenaDuel, WallsStopArrowsAndAQuiverRunsOut) {
  int arrows = 0;
  red.on_change<Arrow>([&](ConstEntity, const Arrow* before, const Arrow*) { arrows += !before; });
  place({3.5, 9.5}, {7.5, 9.5});
  for (int tick = 0; tick < 300; ++tick) {
    red.send(Shoot{0});
    game.tick();
  }
  EXPECT_EQ(arrows, full_quiver + 4) << "one more every 1.2 seconds";
  EXPECT_EQ(blue.entity()->get<Archer>().health, full_health);
}

TEST_F(ArenaDuel, TheHillScoresAndTheLastRoundEndsTheGame) {
  std::vector<int> red_scores;
  red.on_event([&](const RoundOver& over) { red_scores.push_back(over.red); });
  place({19.5, 9.5}, {30.5, 3.5});
  ASSERT_TRUE(game.tick_until([&] { return match().round == 2; }));
  EXPECT_EQ(red.tick(), 20 * 60);
  EXPECT_EQ(red.entity()->get<Body>().x, 2.5);
  place({2.5, 2.5}, {19.5, 9.5});
  ASSERT_TRUE(game.tick_until([&] { return red.close_reason().has_value(); }));
  EXPECT_THAT(red_scores, testing::ElementsAre(20, 0));
  EXPECT_EQ(red.close_reason()->text, "blue wins: red 0, blue 20");
}

TEST_F(ArenaDuel, SendingMoreOrLongerMovesMakesNobodyFaster) {
  place({1.5, 6.5}, {37.5, 1.5});
  for (int tick = 0; tick < 100; ++tick) {
    for (int i = 0; i < 10; ++i) red.send(Move{1e6, 0});
    game.tick();
  }
  EXPECT_EQ(red.entity()->get<Body>().x, 1.5 + 100 * stride);
}

TEST_F(ArenaDuel, NoFiniteCommandIsRejectedOrLeavesTheField) {
  using Limits = std::numeric_limits<double>;
  red.on_rejected([](std::uint64_t, std::string_view reason) { ADD_FAILURE() << reason; });
  const std::array extremes{Limits::max(), Limits::lowest(), Limits::denorm_min(), -0.0, 1e155};
  for (const double x : extremes) {
    for (const double y : extremes) {
      red.send(Shoot{x});
      for (int tick = 0; tick < 20; ++tick) {
        red.send(Move{x, y});
        game.tick();
        red.registry().each(
            [](const Body& body) { ASSERT_NE(tile_at(body.x, body.y), Tile::wall); });
      }
    }
  }
}

TEST_F(ArenaDuel, APlayerWhoRunsIntoWallsAt150MsNeedsNoCorrection) {
  red.network() = {.latency = 75ms, .jitter = 30ms};
  tickwire::View view{red, movement};
  game.tick(120);
  view.on_correction<Body>([](ConstEntity, const Body&, const Body&) { ADD_FAILURE(); });
  tickwire::Random random{2};
  Move move{};
  for (int tick = 0; tick < 1000; ++tick) {
    if (tick % 40 == 0) move = {random.real(-0.7, 1), random.real(-1, 1)};
    red.send(move);
    game.tick();
  }
  const std::uint64_t last = red.send(Move{});
  game.tick(3);
  const Body predicted = view.entity()->get<Body>();
  ASSERT_LT(red.acked(), last);
  game.tick(30);
  EXPECT_EQ(distance_squared(predicted, archer_of(red).get<Body>()), 0);
}

// Tags what red has no right to see, by the rule as the README states it.
void mark_secrets(tickwire::Registry& registry) {
  const auto mark = [&](Entity entity, Side side, const Body* body) {
    bool seen = side == Side::red;
    registry.each([&](const Archer& archer, const Body& eye) {
      if (!body || archer.side != Side::red) return;
      const double range = tile_at(body->x, body->y) == Tile::bush ? 2.5 : 8;
      seen = seen || distance_squared(eye, *body) <= range * range;
    });
    seen ? entity.remove_tag("in the fog") : entity.add_tag("in the fog");
  };
  registry.each([&](Entity e, const Archer& archer, const Body* at) { mark(e, archer.side, at); });
  registry.each([&](Entity e, const Arrow& arrow, const Body& at) { mark(e, arrow.side, &at); });
}

TEST(ArenaSecrets, OneTeamsBytesHoldNothingFromTheFogOrOfOthersQuivers) {
  Harness game{simulation(), {.settings = {{"opponents", "6"}}}};
  tickwire::Registry& registry = game.room().registry();
  game.room().systems().add("mark_secrets", mark_secrets);
  auto& packed = game.connect({.name = "red one"});
  auto& blue = game.connect({.name = "blue one", .encoding = tickwire::Encoding::plain});
  auto& plain = game.connect({.name = "red two", .encoding = tickwire::Encoding::plain});
  auto& spectator = game.spectate();
  game.tick();
  ASSERT_EQ(plain.entity()->get<Archer>().side, Side::red);

  // Whether an int travels zigzagged or not, the middle of this one is three bytes of 0xd5 or 0xab.
  constexpr int marked_arrows = 0x2ab56ac0;
  const auto has_marked_quiver =
      testing::AnyOf(HasSubstr("\xd5\xd5\xd5"), HasSubstr("\xab\xab\xab"));
  int sightings = 0;
  packed.on_change<Archer>([&](ConstEntity, const Archer* before, const Archer* after) {
    sightings += !before && after->side == Side::blue;
  });
  for (int tick = 0; tick < 900; ++tick) {
    registry.each([&](Entity entity, const Archer& archer) {
      if (archer.name.starts_with("red")) return;
      tick % 10 == 5 ? entity.remove<Quiver>() : entity.set(Quiver{marked_arrows});
    });
    packed.send(Move{1, 0});
    blue.send(Move{-1, 0});
    if (tick % 300 == 250) packed.drop();
    game.tick();
  }
  EXPECT_GT(sightings, 10);
  EXPECT_THAT(spectator.received(), HasSubstr("in the fog"));
  EXPECT_THAT(blue.received(), has_marked_quiver);
  EXPECT_THAT(plain.received(), Not(has_marked_quiver));
  for (const TestClient* red : {&packed, &plain}) {
    EXPECT_THAT(red->received(), Not(HasSubstr("in the fog")));
    EXPECT_THAT(*red, tickwire::InSync());
  }
}

TEST(ArenaOpponents, FightRoundAfterRoundAndASaveContinuesExactly) {
  const tickwire::test::ScratchFolder folder;
  const auto play = [&](const std::string& save, bool restarts) {
    Harness game{simulation(), {.settings = {{"round_seconds", "15"}}, .save = folder / save}};
    int best_red = 0;
    int best_blue = 0;
    int kills = 0;
    for (int part = 0; part < 8; ++part) {
      game.tick(251);
      if (restarts) game.restart();
      const tickwire::Registry& registry = game.room().registry();
      best_red = std::max(best_red, registry.global().get<Match>().red);
      best_blue = std::max(best_blue, registry.global().get<Match>().blue);
      registry.each([&](const Archer& archer) { kills += archer.kills; });
    }
    EXPECT_GT(std::min({best_red, best_blue, kills}), 0);
    EXPECT_EQ(game.room().registry().global().get<Match>().round, 3);
    std::vector<double> state{static_cast<double>(game.room().random().integer(0, 1 << 30))};
    game.room().registry().each([&](ConstEntity entity, const Body& body) {
      state.insert(state.end(), {static_cast<double>(entity.id().value()), body.x, body.y});
    });
    return state;
  };
  EXPECT_EQ(play("straight", false), play("restarted", true));
}

}  // namespace
}  // namespace arena
