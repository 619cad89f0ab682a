#include <gmock/gmock.h>

#include <csignal>
#include <map>

#include "archery.hpp"
#include "observed_game.hpp"
#include "orbits.hpp"
#include "support/process.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(Archery, TheArrowsHitOnTheArticlesTicks) {
  std::map<std::string, std::uint64_t> gone_on;
  std::map<int, std::uint64_t> health_from;
  observe_game(archery::simulation(), 300, {}, [&](const Room& room) {
    for (const char* uid : {"a0", "a1", "a2", "a3", "d0"}) {
      if (!room.registry().find(Key{uid})) gone_on.emplace(uid, room.tick());
    }
    room.registry().each(
        [&](const archery::Health& h) { health_from.emplace(h.amount, room.tick()); });
  });
  EXPECT_THAT(gone_on, ElementsAre(Pair("a0", 145), Pair("a1", 193), Pair("a2", 263),
                                   Pair("a3", 289), Pair("d0", 289)));
  EXPECT_THAT(health_from,
              ElementsAre(Pair(50, 263), Pair(100, 193), Pair(150, 145), Pair(200, 0)));
}

TEST(Orbits, ShipsInheritLandAndAreLostWithTheirMoon) {
  orbits::Traffic traffic{};
  std::map<EntityId, EntityId> landed_on;
  int lost = 0;
  observe_game(orbits::simulation(), 1000, {}, [&](const Room& room) {
    const Registry& registry = room.registry();
    for (const auto& [ship, body] : std::exchange(landed_on, {})) {
      if (registry.find(ship)) continue;
      EXPECT_FALSE(registry.find(body));
      ++lost;
    }
    registry.query(related_to("LandedOn")).each([&](ConstEntity ship) {
      landed_on[ship] = ship.target("LandedOn").value();
      EXPECT_TRUE(ship.has<orbits::Engine>() && !ship.owns<orbits::Engine>());
      EXPECT_LE(ship.get<int>("fuel"), ship.get<int>("tank"));
    });
    EXPECT_EQ(registry.query(has_tag("moon")).count(), 3U);
    traffic = registry.global().get<orbits::Traffic>();
  });
  EXPECT_GT(lost, 0);
  EXPECT_GT(traffic.launches, 12);
  EXPECT_GT(traffic.landings, traffic.launches);
}

TEST(Pond, ItsClientSwimsEastUntilTheServerStops) {
  Process server{{POND_SERVER, "--listen", "127.0.0.1:0"}};
  Process client{{POND_CLIENT, server.read_address()}};
  EXPECT_EQ(client.read_line(), "fish 1 appears");
  std::string line = client.read_line();
  while (line.ends_with("at 0, 0")) line = client.read_line();
  EXPECT_THAT(line, testing::MatchesRegex("tick [0-9]+: fish 1 is at [1-9][0-9]*, 0"));
  server.signal(SIGTERM);
  const Finished result = client.wait();
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "closed: the server was stopped\n");
  EXPECT_EQ(server.wait().status, 0);
}

}  // namespace
}  // namespace tickwire::test
