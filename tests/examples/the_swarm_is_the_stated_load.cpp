#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>
#include <thread>
#include <tickwire/client.hpp>

#include "observed_game.hpp"
#include "swarm.hpp"

namespace tickwire::test {
namespace {

// Shares of all entities, in an average tick.
struct SwarmRates {
  double moved = 0;
  double turned = 0;
  double new_hp = 0;
  double replaced = 0;
};

struct SwarmMember {
  swarm::Position position;
  swarm::Velocity velocity;
  int hp;
};

void expect_within_bounds(const SwarmMember& member) {
  for (const float at : {member.position.x, member.position.y}) {
    EXPECT_TRUE(at >= 0 && at <= swarm::world_side) << at;
  }
  const float speed = 60 * std::hypot(member.velocity.x, member.velocity.y);
  EXPECT_TRUE(speed == 0 || (speed > 29.9F && speed < 120.1F)) << speed;
  EXPECT_TRUE(member.hp >= 1 && member.hp <= 100) << member.hp;
}

SwarmRates measure_swarm(const std::string& motion) {
  constexpr std::size_t count = 2000;
  constexpr int ticks = 60;
  constexpr double share = 1.0 / (count * ticks);
  SwarmRates rates;
  std::map<EntityId, SwarmMember> known;
  const auto observe = [&](const Room& room) {
    EXPECT_EQ(room.registry().size(), count);
    room.registry().each([&](ConstEntity entity, const swarm::Position& position,
                             const swarm::Velocity* velocity, const swarm::Health& health) {
      const SwarmMember now{position, velocity ? *velocity : swarm::Velocity{}, health.hp};
      expect_within_bounds(now);
      const auto [entry, is_new] = known.emplace(entity, now);
      const SwarmMember before = std::exchange(entry->second, now);
      if (is_new && room.tick() > 0) rates.replaced += share;
      if (now.position.x != before.position.x || now.position.y != before.position.y)
        rates.moved += share;
      if (now.velocity.x != before.velocity.x || now.velocity.y != before.velocity.y)
        rates.turned += share;
      if (now.hp != before.hp) rates.new_hp += share;
    });
  };
  observe_game(swarm::simulation(), ticks, {{"entities", "2000"}, {"motion", motion}}, observe);
  return rates;
}

TEST(Swarm, EachMotionHasItsStatedRates) {
  const std::map<std::string, SwarmRates> stated{{"all", {1, 1.0 / 60, 0.01, 0.001}},
                                                 {"steer", {1, 1, 0.01, 0.001}},
                                                 {"jitter", {1, 1, 0.01, 0.001}},
                                                 {"sparse", {0.05, 0.05 / 60, 0, 0}},
                                                 {"still", {0, 0, 0, 0}}};
  for (const auto& [motion, expected] : stated) {
    SCOPED_TRACE(motion);
    const SwarmRates rates = measure_swarm(motion);
    EXPECT_NEAR(rates.moved, expected.moved, expected.moved * 0.002);
    EXPECT_NEAR(rates.turned, expected.turned, std::sqrt(expected.turned) * 0.012);
    EXPECT_NEAR(rates.new_hp, expected.new_hp, expected.new_hp * 0.1);
    EXPECT_NEAR(rates.replaced, expected.replaced, 1e-9);
  }
}

TEST(Swarm, APlayerSeesAroundAnEntityAndTakesAnotherWhenThatIsReplaced) {
  // With this seed the first replacement comes early.
  const RoomOptions room{.seed = 4,
                         .settings = {{"entities", "1000"}, {"view", "512"}},
                         .fast = true,
                         .lockstep = true,
                         .wait_for = 2};
  Server server{swarm::simulation(), {.listen = "127.0.0.1:0", .room = room, .log_level = "off"}};
  const std::jthread host{[&](const std::stop_token& token) {
    const std::stop_callback stop{token, [&] { server.stop(); }};
    server.run();
  }};
  Client player{swarm::schema(), server.address(), {.name = "ann"}};
  Client spectator{swarm::schema(), server.address()};

  std::set<EntityId> followed;
  for (std::uint64_t tick = 1; followed.size() < 2; ++tick) {
    ASSERT_LT(tick, 10'000U);
    while (player.tick() < tick || spectator.tick() < tick) {
      for (Client* client : {&player, &spectator}) {
        if (client->tick() < tick) {
          ASSERT_TRUE(client->wait(std::chrono::milliseconds{1}));
        }
      }
    }
    const EntityId target = player.entity().value().get<swarm::Following>().target;
    followed.insert(target);
    const auto center = player.registry().get(target).get<swarm::Position>();
    spectator.registry().each([&](ConstEntity entity, const swarm::Position& at) {
      if (std::abs(at.x - center.x) > 256 || std::abs(at.y - center.y) > 256) return;
      EXPECT_TRUE(player.registry().find(entity.id())) << entity << " on tick " << tick;
    });
    EXPECT_LT(player.registry().size(), 200U);
  }
}

}  // namespace
}  // namespace tickwire::test
