#include <gtest/gtest.h>

#include "archery.hpp"
#include "arena.hpp"
#include "orbits.hpp"
#include "recording/save/save_file.hpp"
#include "rules.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"
#include "swarm.hpp"

namespace tickwire::test {
namespace {

struct Example {
  std::string name;
  Simulation (*simulation)();
  Words command;
  std::string scene;

  friend std::ostream& operator<<(std::ostream& out, const Example& it) { return out << it.name; }
};

class EveryExample : public testing::TestWithParam<Example> {
 protected:
  void host(const Words& flags, const std::string& seed = "7") const {
    Words words = GetParam().command;
    words.insert(words.end(), {"--listen", "off", "--fast", "--seed", seed});
    words.insert(words.end(), flags.begin(), flags.end());
    if (!GetParam().scene.empty()) {
      words.insert(words.end(), {"--scene", folder_.write("scene.json", GetParam().scene)});
    }
    const Finished result = run(words, {.folder = folder_.path()});
    EXPECT_EQ(result.status, 0) << result.err;
  }

  // The generator and the whole registry, with its server-only state and its storage order.
  std::string world_in(const std::string& save, std::uint64_t tick) const {
    Simulation game = GetParam().simulation();
    Server server{game, {.listen = "off", .room = {.save = folder_ / save}, .log_level = "off"}};
    Room& room = server.room();
    EXPECT_EQ(room.tick(), tick);
    game.schema.component<Audience>("Audience");
    game.schema.component<Owner>("Owner");
    const std::string generator = std::to_string(room.random().state());
    return detail::CapturedSave(room.registry(), game.schema, generator).encode();
  }

 private:
  ScratchFolder folder_;
};

TEST_P(EveryExample, AThousandTicksEqualFourHundredARestartAndSixHundred) {
  host({"--ticks", "1000", "--save", "unbroken", "--record", "match"});
  const std::string expected = world_in("unbroken", 1000);
  host({"--ticks", "400", "--save", "restarted"});
  EXPECT_FALSE(world_in("restarted", 400) == expected);
  // A room that started afresh, instead of resuming, would show by its other seed.
  host({"--ticks", "1000", "--save", "restarted"}, "8");
  EXPECT_TRUE(world_in("restarted", 1000) == expected);
}

// Its own scene is over by tick 400.
constexpr const char* slow_arrows = R"({"entities": [
  {"components": {"Collider": {"x": 500, "radius": 50}, "Health": {"amount": 900}}},
  {"components": {"Collider": {}, "Velocity": {"speed_x": 0.7}, "DamageOnContact": {"damage": 50}}},
  {"components": {"Collider": {}, "Velocity": {"speed_x": 1.2},
                  "DamageOnContact": {"damage": 1, "die_on_contact": false}}}]})";

constexpr const char* one_fish =
    R"({"entities": [{"components": {"Body": {}, "Speed": {"x": 0.003, "y": -0.1}}}]})";

Example swarm_example(const std::string& motion) {
  return {"swarm_" + motion,
          swarm::simulation,
          {TICKWIRE_SERVER, "run", "swarm", "--set", "entities=1000", "motion=" + motion}};
}

INSTANTIATE_TEST_SUITE_P(
    Restart, EveryExample,
    testing::Values(
        Example{"archery", archery::simulation, {TICKWIRE_SERVER, "run", "archery"}, slow_arrows},
        Example{"orbits", orbits::simulation, {TICKWIRE_SERVER, "run", "orbits"}},
        Example{"arena", arena::simulation, {TICKWIRE_SERVER, "run", "arena"}},
        Example{"pond", pond::simulation, {POND_SERVER}, one_fish}, swarm_example("all"),
        swarm_example("steer"), swarm_example("jitter"), swarm_example("sparse")),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace tickwire::test
