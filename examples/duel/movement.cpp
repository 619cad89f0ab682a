// How pawns run, dash and throw. The room and each client run this same code.
#include <algorithm>
#include <memory>

#include "game.hpp"
#include "physics.hpp"

namespace duel {
namespace {

using tickwire::Registry;

constexpr float acceleration = 45;
constexpr float dash_speed = 16;
constexpr float throw_speed = 12;
constexpr float seconds_between_dashes = 1;
constexpr float seconds_between_throws = 0.5F;

Vec at_most(Vec way, float longest) { return way * (longest / std::max(length(way), longest)); }

// Turning towards the stick's velocity is both the acceleration and the friction.
void run(const tickwire::Input<Stick>& stick, Pawn& pawn, Body& body, const tickwire::Step& step) {
  const auto seconds = static_cast<float>(step.seconds);
  const Vec wanted = at_most(stick->move, 1) * top_speed;
  body.velocity = body.velocity + at_most(wanted - body.velocity, acceleration * seconds);
  pawn.aim = stick->aim;
  pawn.dash_in = std::max(pawn.dash_in - seconds, 0.0F);
  pawn.throw_in = std::max(pawn.throw_in - seconds, 0.0F);
  if (!stick.pressed(&Stick::dash) || pawn.dash_in > seconds / 2) return;
  pawn.dash_in = seconds_between_dashes;
  body.velocity = at_most(stick->move, 1) * dash_speed;
}

void lob(const tickwire::Input<Stick>& stick, Pawn& pawn, const Body& body, Registry& registry) {
  if (!stick.pressed(&Stick::grenade) || pawn.throw_in > 0.01F) return;
  pawn.throw_in = seconds_between_throws;
  const Body flight{body.at, towards(pawn.aim) * throw_speed};
  registry.create(flight, Grenade{}, tickwire::owned_by(stick.player));
}

void burn(Grenade& grenade, const tickwire::Step& step) {
  grenade.fuse = std::max(grenade.fuse - static_cast<float>(step.seconds), 0.0F);
}

}  // namespace

void movement(tickwire::Systems& systems) {
  const auto physics = std::make_shared<Physics>();
  systems.add<run>("run").add<lob>("lob").add<burn>("burn");
  systems.add("collide", [physics](Registry& registry, const tickwire::Step& step) {
    if (step.restored) *physics = Physics();
    physics->step(registry, static_cast<float>(step.seconds));
  });
}

}  // namespace duel
