// The code of docs/guides/cores.md.
#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/matchers.hpp>

#include <tickwire/input.hpp>
#include <tickwire/nearby.hpp>
#include <tickwire/parallel.hpp>

namespace manual::cores {
namespace {

struct Soldier {
  double x, y;
  int team;
};
struct Shot {
  double x, y;
};
BOOST_DESCRIBE_STRUCT(Soldier, (), (x, y, team))
BOOST_DESCRIBE_STRUCT(Shot, (), (x, y))

constexpr double range = 5;
constexpr double speed = 60;

void battle(tickwire::Room& room) {
  const tickwire::Nearby<Soldier> soldiers{room.registry(), &Soldier::x, &Soldier::y};

  room.systems().add_parallel(
      "fight", [soldiers](Soldier& self, const tickwire::Step& step, tickwire::EntityRandom random,
                          tickwire::Deferred later) {
        const auto is_enemy = [&](tickwire::ConstEntity other) {
          return other.get<Soldier>().team != self.team;
        };
        for (const auto& [enemy, distance] : soldiers.nearest({self.x, self.y}, 1, is_enemy)) {
          if (distance > range) {
            self.x += (enemy.get<Soldier>().x - self.x) / distance * speed * step.seconds;
            self.y += (enemy.get<Soldier>().y - self.y) / distance * speed * step.seconds;
          } else if (random.chance(0.1)) {
            later.destroy(enemy);
          }
        }
      });
}

TEST(TheManual, ABattleIsFoughtToItsEnd) {
  tickwire::Schema schema{"battle"};
  schema.component<Soldier>("Soldier");
  schema.event<Shot>("Shot");
  tickwire::Harness harness(schema, [](tickwire::Room& room) {
    battle(room);
    for (int i = 0; i < 40; ++i) room.registry().create(Soldier{i % 2 * 30.0, 1.0 * i, i % 2});
    room.systems().add_parallel("salute", [&room](const Soldier& self, tickwire::Deferred later) {
      later.run([&room, place = Soldier{self}] { room.send(Shot{place.x, place.y}); });
    });
  });
  tickwire::TestClient& client = harness.spectate();
  std::vector<double> rows;
  client.on_event([&](const Shot& shot) { rows.push_back(shot.y); });
  harness.tick();
  EXPECT_EQ(rows.size(), 40U);
  EXPECT_TRUE(std::ranges::is_sorted(rows));

  harness.tick(200);
  std::set<int> teams;
  client.registry().each([&](const Soldier& soldier) { teams.insert(soldier.team); });
  EXPECT_EQ(teams.size(), 1U);
  EXPECT_THAT(client, tickwire::InSync());
}

}  // namespace
}  // namespace manual::cores
