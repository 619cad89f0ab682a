#include <gmock/gmock.h>

#include <tickwire/harness.hpp>

#include "rules.hpp"
#include "screen.hpp"

namespace duel {
namespace {

using namespace std::chrono_literals;
using tickwire::ConstEntity;
using tickwire::TestClient;

constexpr int frames_per_second = 60;
constexpr float frame_seconds = 1.0F / frames_per_second;
// A round trip of 100 ms, and up to 30 ms more each way.
constexpr tickwire::Network usual_link{.latency = 50ms, .jitter = 30ms};

class Duel : public testing::Test {
 protected:
  void start(int crates) {
    game.emplace(simulation(),
                 tickwire::RoomOptions{.settings = {{"crates", std::to_string(crates)}}});
  }

  TestClient& join(std::string_view name, Vec at, const tickwire::Network& link = usual_link) {
    TestClient& client = game->join(name, link);
    game->room().players().back().entity().set(Body{at});
    return client;
  }

  /// Calls `frame(number)` after each tick, as a game loop does after its poll.
  void play(int seconds, const std::function<void(int)>& frame) {
    for (int i = 0; i < seconds * frames_per_second; ++i) {
      game->tick();
      frame(frames++);
    }
  }

  /// From side to side at full speed.
  static Stick strafe(int frame) { return {{0, frame / 50 % 2 == 0 ? 1.0F : -1.0F}}; }
  static Stick circle(int frame, float radius) {
    return {towards(static_cast<float>(frame) * frame_seconds * top_speed / radius)};
  }

  /// Counts the rollbacks that move the player's own pawn by more than a centimetre.
  void count_corrections(Screen& screen) {
    screen.on_correction<Body>([&](ConstEntity entity, const Body& before, const Body& after) {
      if (entity == screen.entity() && length(after.at - before.at) > 0.01F) ++corrections;
    });
  }

  std::optional<tickwire::Harness> game;
  int frames = 0;
  int corrections = 0;
};

class DuelWithLoss : public Duel, public testing::WithParamInterface<int> {};

TEST_P(DuelWithLoss, RunningInACircleIsHardlyEverCorrected) {
  tickwire::Network link = usual_link;
  link.loss = GetParam() / 100.0;
  if (link.loss > 0) link.transport = tickwire::Network::Transport::quic;
  start(0);
  try {
    game->spectate(link);
  } catch (const tickwire::Error& error) {
    ASSERT_THAT(error.what(), testing::HasSubstr("has no QUIC"));
    GTEST_SKIP() << error.what();
  }
  TestClient& ann = join("ann", {0, -4}, link);
  Screen screen{ann};
  play(2, [&](int frame) { ann.send(circle(frame, 4)); });
  count_corrections(screen);
  play(60, [&](int frame) { ann.send(circle(frame, 4)); });
  RecordProperty("corrections_a_second", std::to_string(corrections / 60.0));
  EXPECT_LT(corrections / 60.0, 0.1);
  EXPECT_NEAR(length(screen.entity().value().get<Body>().velocity), top_speed, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Percent, DuelWithLoss, testing::Values(0, 5));

TEST_F(Duel, PushingThroughCratesIsSeldomCorrectedAndNeverJumps) {
  start(100);
  // Packed round the player's way, so that it is pushing some all the time.
  int placed = 0;
  game->room().registry().each([&](const Crate&, Body& body) {
    const int row = placed / 10;
    body.at = Vec{static_cast<float>(placed++ % 10) - 4.5F, static_cast<float>(row) - 4.5F} * 1.2F;
  });
  TestClient& ann = join("ann", {-8, 0});
  Screen screen{ann};
  play(2, [&](int) { ann.send(Stick{}); });
  count_corrections(screen);

  std::map<tickwire::EntityId, Body> drawn;
  float worst_jump = 0;
  int pushing = 0;
  play(20, [&](int frame) {
    const Body me = screen.entity().value().get<Body>();
    const Vec goal =
        towards(static_cast<float>(frame) / 37) * 5 * std::sin(static_cast<float>(frame) / 91);
    ann.send(Stick{towards(angle_of(goal - me.at))});
    bool pushes = false;
    screen.registry().each([&](ConstEntity entity, const Body& body) {
      const Body before = drawn.try_emplace(entity, body).first->second;
      const float speed = std::max(length(before.velocity), length(body.velocity));
      worst_jump = std::max(worst_jump, length(body.at - before.at) - 1.1F * speed * frame_seconds);
      pushes = pushes || (entity.has<Crate>() && speed > 1);
      drawn[entity] = body;
    });
    pushing += pushes ? 1 : 0;
  });
  RecordProperty("corrections_a_second", std::to_string(corrections / 20.0));
  RecordProperty("worst_jump", std::to_string(worst_jump));
  RecordProperty("pushing", std::to_string(pushing));
  EXPECT_GT(pushing, 10 * frames_per_second);
  EXPECT_LE(corrections / 20.0, 3);
  EXPECT_LT(worst_jump, top_speed * frame_seconds) << "further than its speed explains";
}

TEST_F(Duel, AnotherPlayerMovesEvenly) {
  start(0);
  TestClient& ann = join("ann", {0, -4});
  TestClient& bob = join("bob", {10, 10});
  const Screen screen{bob};
  play(2, [&](int frame) { ann.send(circle(frame, 4)); });
  const auto drawn = [&] { return screen.find(ann.entity().value()).value().get<Body>().at; };
  Vec last = drawn();
  int uneven = 0;
  play(30, [&](int frame) {
    ann.send(circle(frame, 4));
    const float speed = length(drawn() - last) / frame_seconds;
    last = drawn();
    uneven += std::abs(speed / top_speed - 1) > 0.25F ? 1 : 0;
  });
  RecordProperty("uneven_frames", uneven);
  EXPECT_LE(uneven, 30 * frames_per_second / 100);
}

class DuelAtLatency : public Duel, public testing::WithParamInterface<int> {};

TEST_P(DuelAtLatency, PerfectShotsHitAStrafingTarget) {
  const tickwire::Network link{std::chrono::milliseconds(GetParam() / 2), usual_link.jitter};
  start(0);
  TestClient& ann = join("ann", {-8, 0}, link);
  TestClient& bob = join("bob", {8, -3}, link);
  const Screen screen{ann};
  const tickwire::Entity target = game->room().players().back().entity();
  target.get<Fighter>().health = 1000;
  play(2, [](int) {});
  int shots = 0;
  play(40, [&](int frame) {
    bob.send(strafe(frame));
    ann.send(strafe(frame * 2 / 3));
    const Vec muzzle = screen.entity().value().get<Body>().at;
    if (frame % 12 != 0) return;
    ann.send(Fire{angle_of(screen.find(target).value().get<Body>().at - muzzle)});
    ++shots;
  });
  play(1, [](int) {});
  const int hits = ann.entity().value().get<Fighter>().hits;
  RecordProperty("hits", std::to_string(hits) + " of " + std::to_string(shots));
  EXPECT_GE(hits, shots * 99 / 100);
}

INSTANTIATE_TEST_SUITE_P(RoundTrips, DuelAtLatency, testing::Values(100, 200));

TEST_F(Duel, AGrenadeIsOnTheThrowersScreenInTheSameFrameAndStays) {
  start(0);
  TestClient& ann = join("ann", {-15, 0});
  Screen screen{ann};
  play(2, [&](int) { ann.send(Stick{}); });
  std::vector<tickwire::EntityId> appeared;
  screen.on_create([&](ConstEntity entity) { appeared.push_back(entity); });

  for (std::size_t thrown = 1; thrown <= 10; ++thrown) {
    game->tick();
    ann.send(Stick{.grenade = true});
    ASSERT_EQ(appeared.size(), thrown);
    const ConstEntity grenade = screen.registry().get(appeared.back());
    EXPECT_FALSE(screen.room_id(grenade));
    float x = grenade.get<Body>().at.x;
    play(1, [&](int) {
      ann.send(Stick{});
      EXPECT_GE(grenade.get<Body>().at.x, x);
      x = grenade.get<Body>().at.x;
    });
    EXPECT_TRUE(game->room().registry().get(screen.room_id(grenade)).has<Grenade>());
    play(1, [&](int) { ann.send(Stick{}); });
    EXPECT_FALSE(grenade.alive());
  }
  EXPECT_EQ(appeared.size(), 10);
}

}  // namespace
}  // namespace duel
