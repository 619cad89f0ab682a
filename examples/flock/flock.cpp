#include "flock.hpp"

#include <algorithm>
#include <cmath>
#include <tickwire/input.hpp>
#include <tickwire/nearby.hpp>
#include <tickwire/parallel.hpp>

namespace flocking {
namespace {

using tickwire::ConstEntity;
using tickwire::Step;
using Birds = tickwire::Nearby<Bird>;

constexpr float spacing = 20;
constexpr float elbow_room = 12;
constexpr float slowest = 30;
constexpr float quickest = 60;
// How strongly each urge acts.
constexpr float cohesion = 1;
constexpr float alignment = 3;
constexpr float separation = 60;
constexpr float whim = 150;

// The velocities that it reads of others are those from before this system, on any thread.
void steer(const Birds& birds, ConstEntity self, const Bird& bird, Velocity& velocity,
           tickwire::Random& random, float seconds) {
  Velocity urge{static_cast<float>(random.real(-whim, whim)),
                static_cast<float>(random.real(-whim, whim))};
  const auto is_other = [self](ConstEntity other) { return other != self; };
  for (const auto& [other, distance] : birds.nearest({bird.x, bird.y}, neighbors, is_other)) {
    const auto& at = other.get<Bird>();
    const auto& heading = other.get<Velocity>();
    const float crowding = std::max(0.0F, 1 - static_cast<float>(distance) / elbow_room);
    const float pull = cohesion - separation * crowding;
    urge.x += (pull * (at.x - bird.x) + alignment * (heading.x - velocity.x)) / neighbors;
    urge.y += (pull * (at.y - bird.y) + alignment * (heading.y - velocity.y)) / neighbors;
  }
  velocity = {velocity.x + urge.x * seconds, velocity.y + urge.y * seconds};
  const float speed = std::sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
  const float scale = speed > 0 ? std::clamp(speed, slowest, quickest) / speed : 0;
  velocity = {velocity.x * scale, velocity.y * scale};
}

float wrapped(float at, float side) {
  return at >= 0 && at < side ? at : at - side * std::floor(at / side);
}

void set_up(tickwire::Room& room) {
  const int count = room.setting("birds", 2000, 0, 10'000'000);
  const float side = spacing * std::sqrt(static_cast<float>(std::max(count, 1)));
  const Birds birds{room.registry(), &Bird::x, &Bird::y};

  room.systems().add_parallel(
      "steer", [birds](ConstEntity self, const Bird& bird, Velocity& velocity,
                       tickwire::EntityRandom random, const Step& step) {
        steer(birds, self, bird, velocity, random, static_cast<float>(step.seconds));
      });
  room.systems().add_parallel("fly",
                              [side](Bird& bird, const Velocity& velocity, const Step& step) {
                                const auto seconds = static_cast<float>(step.seconds);
                                bird = {wrapped(bird.x + velocity.x * seconds, side),
                                        wrapped(bird.y + velocity.y * seconds, side)};
                              });
  room.on_start([&room, count, side] {
    const auto draw = [&](float low, float high) {
      return static_cast<float>(room.random().real(low, high));
    };
    for (int i = 0; i < count; ++i) {
      const Bird bird{draw(0, side), draw(0, side)};
      room.registry().create(bird, Velocity{draw(-slowest, slowest), draw(-slowest, slowest)});
    }
  });
}

}  // namespace

tickwire::Simulation simulation() {
  tickwire::Schema schema{"flock"};
  schema.component<Bird>("Bird")
      .precision(0.01)
      .position(&Bird::x, &Bird::y)
      .snap_over(&Bird::x, spacing)
      .snap_over(&Bird::y, spacing);
  schema.component<Velocity>("Velocity").server_only();
  return {schema, set_up, "birds that steer by their nearest eight, on all cores; --set birds=N"};
}

}  // namespace flocking
