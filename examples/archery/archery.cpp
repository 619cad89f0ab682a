#include "archery.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace archery {
namespace {

using tickwire::Entity;
using tickwire::Registry;

void velocity(const Velocity& velocity, Collider& collider) {
  collider.x += velocity.speed_x;
  collider.y += velocity.speed_y;
}

bool touch(const Collider& a, const Collider& b) {
  return std::hypot(a.x - b.x, a.y - b.y) <= a.radius + b.radius;
}

void damage_on_contact(Entity arrow, const Collider& tip, const DamageOnContact& contact) {
  arrow.registry().each([&](Entity target, const Collider& body, Health& health) {
    if (target == arrow || !arrow.alive() || !touch(tip, body)) return;
    health.amount = std::max(0, health.amount - contact.damage);
    if (contact.die_on_contact) arrow.destroy();
  });
}

void death(Entity entity, const Health& health) {
  if (health.amount <= 0) entity.destroy();
}

void shoot(Registry& registry, const char* uid, double x, double y, double degrees, double speed) {
  const double angle = degrees * std::numbers::pi / 180;
  registry[uid].set(Collider{x, y, 15}, Velocity{speed * std::cos(angle), speed * std::sin(angle)},
                    DamageOnContact{50});
}

void set_up(tickwire::Room& room) {
  room.systems().add("velocity", velocity);
  room.systems().add("damage_on_contact", damage_on_contact);
  room.systems().add("death", death);
  room.on_start([&registry = room.registry()] {
    shoot(registry, "a0", 0, 0, 45, 2);
    shoot(registry, "a1", 500, 0, 135, 1.5);
    shoot(registry, "a2", 0, 500, -45, 1.1);
    shoot(registry, "a3", 500, 500, -135, 1);
    registry["d0"].set(Collider{250, 250, 50}, Health{200, 200});
  });
}

}  // namespace

tickwire::Schema schema() {
  tickwire::Schema schema{"archery"};
  schema.component<Collider>("Collider").position(&Collider::x, &Collider::y);
  schema.component<Velocity>("Velocity");
  schema.component<DamageOnContact>("DamageOnContact");
  schema.component<Health>("Health");
  return schema;
}

tickwire::Simulation simulation() { return {schema(), set_up, "four arrows and a dummy"}; }

}  // namespace archery
