#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <tickwire/interpolation.hpp>
#include <tickwire/matchers.hpp>

template <>
struct tickwire::Adapter<glm::quat> {
  static std::array<float, 4> to(glm::quat q) { return {q.x, q.y, q.z, q.w}; }
  static glm::quat from(std::array<float, 4> a) { return {a[3], a[0], a[1], a[2]}; }
};

namespace tickwire::test {
namespace {

using std::numbers::pi;

struct Drone {
  std::string name;
  std::array<double, 2> at{};
  double aim = 0;
  float compass = 0;
  glm::quat turn{1, 0, 0, 0};
  int fuel = 0;
};
BOOST_DESCRIBE_STRUCT(Drone, (), (name, at, aim, compass, turn, fuel))

Schema drone_schema(bool with_motions) {
  Schema schema{"drones"};
  const auto drone = schema.component<Drone>("Drone").precision(0.0001);
  if (!with_motions) return schema;
  drone.angle(&Drone::aim).angle(&Drone::compass, 360).quaternion(&Drone::turn);
  drone.snap_over(&Drone::at, 5);
  return schema;
}

glm::quat about_z(double angle) {
  return glm::angleAxis(static_cast<float>(angle), glm::vec3(0, 0, 1));
}

class DeclaredMotions : public testing::Test {
 protected:
  Drone between(const Drone& from, const Drone& to, double fraction) {
    for (const Drone& value : {from, to}) {
      drone.set(value);
      game.tick();
    }
    EXPECT_THAT(watcher, InSync());
    return drones.at(drone, static_cast<double>(watcher.tick()) - 1 + fraction);
  }

  Harness game{drone_schema(true), [](Room&) {}};
  TestClient& watcher = game.spectate();
  Interpolation<Drone> drones{watcher};
  Entity drone = game.room().registry().create();
};

TEST_F(DeclaredMotions, AnAngleTurnsTheShortWayRound) {
  const Drone seen = between({.aim = 3, .compass = 10}, {.aim = -3, .compass = 330}, 0.25);
  EXPECT_NEAR(seen.aim, 3 + (2 * pi - 6) / 4, 1e-9);
  EXPECT_NEAR(seen.compass, 0, 1e-4);
  EXPECT_EQ(watcher.registry().get(drone).get<Drone>().aim, -3);
  EXPECT_EQ(between({.aim = 1}, {.aim = INFINITY}, 0.5).aim, 1);
}

TEST_F(DeclaredMotions, AQuaternionTakesTheShorterArcAtASteadyRate) {
  const Drone seen = between({.turn = about_z(0.2)}, {.turn = -about_z(2.2)}, 0.25);
  EXPECT_NEAR(glm::length(seen.turn), 1, 1e-3);
  EXPECT_NEAR(glm::angle(seen.turn), 0.7, 1e-3);
}

TEST_F(DeclaredMotions, AComponentJumpsOnlyOverItsDistance) {
  const Drone near = between({}, {.at = {3, 4}, .fuel = 10}, 0.5);
  EXPECT_EQ(std::pair(near.at[1], near.fuel), std::pair(2.0, 5));
  const Drone far = between({}, {.at = {4, 4}, .fuel = 10}, 0.99);
  EXPECT_EQ(std::pair(far.at[1], far.fuel), std::pair(0.0, 0));
}

// Of 100 drones that spin out of step, so that some wrap in every tick.
std::size_t bytes_of_spinning(bool with_motions, bool wraps) {
  Harness game{drone_schema(with_motions), [](Room&) {}};
  Registry& world = game.room().registry();
  for (int i = 0; i < 100; ++i) world.create(Drone{.fuel = i});
  const TestClient& watcher = game.spectate();
  std::size_t before = 0;
  for (int tick = 0; tick < 30; ++tick) {
    if (tick == 5) before = watcher.received().size();
    world.each([&](Drone& drone) {
      const double angle = drone.fuel + 0.5 * tick;
      drone.aim = wraps ? std::remainder(angle, 2 * pi) : angle;
      drone.turn = about_z(0.001 * tick + drone.fuel);
      if (wraps && (tick + drone.fuel) / 10 % 2 == 0) drone.turn = -drone.turn;
    });
    game.tick();
  }
  EXPECT_THAT(watcher, InSync());
  return watcher.received().size() - before;
}

TEST(DeclaredTurns, CostLittleWhenTheyWrap) {
  const std::size_t smooth = bytes_of_spinning(false, false);
  EXPECT_LT(bytes_of_spinning(true, true), smooth * 3 / 2);
  EXPECT_GT(bytes_of_spinning(false, true), smooth * 2);
}

TEST(DeclaredTurns, MustFitTheirFields) {
  const auto refusal = [](const std::function<void(ComponentOptions<Drone>)>& declare) {
    try {
      Schema schema{"drones"};
      declare(schema.component<Drone>("Drone"));
      Harness{schema, [](Room&) {}};
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string("accepted");
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal([](auto drone) { drone.angle(&Drone::fuel); }),
              HasSubstr(R"("Drone": field "fuel" must be a float or a double to be an angle)"));
  EXPECT_THAT(refusal([](auto drone) { drone.quaternion(&Drone::at); }), HasSubstr("four floats"));
  EXPECT_THAT(refusal([](auto drone) { drone.snap_over(&Drone::name, 1); }), HasSubstr("numbers"));
  EXPECT_THAT(refusal([](auto drone) { drone.snap_over(&Drone::at, 0); }), HasSubstr("positive"));
  EXPECT_THAT(refusal([](auto drone) { drone.angle(&Drone::aim, NAN); }), HasSubstr("full turn"));
}

}  // namespace
}  // namespace tickwire::test
