#include "physics.hpp"

#include <box2d/box2d.h>

#include <array>
#include <numbers>

namespace duel {
namespace {

// Pawns pass through each other, and grenades fly over all but the walls.
constexpr std::uint16_t walls = 1;
constexpr std::uint16_t crates = 2;
constexpr std::uint16_t pawns = 4;
constexpr std::uint16_t grenades = 8;

Body state_of(const b2Body& body) {
  const b2Vec2 at = body.GetPosition();
  const b2Vec2 velocity = body.GetLinearVelocity();
  return {{at.x, at.y},
          {velocity.x, velocity.y},
          std::remainder(body.GetAngle(), 2 * std::numbers::pi_v<float>),
          body.GetAngularVelocity()};
}

}  // namespace

Physics::Physics() : world_(std::make_unique<b2World>(b2Vec2(0, 0))) {
  // Each of these is a memory that no component holds, so a rebuilt world would move differently.
  world_->SetWarmStarting(false);
  world_->SetAllowSleeping(false);
  constexpr float half = yard_side / 2;
  const std::array<b2Vec2, 4> corners{{{-half, -half}, {-half, half}, {half, half}, {half, -half}}};
  b2ChainShape fence;
  fence.CreateLoop(corners.data(), corners.size());
  const b2BodyDef ground;
  world_->CreateBody(&ground)->CreateFixture(&fence, 0);
}

Physics::Physics(Physics&& other) noexcept = default;
Physics& Physics::operator=(Physics&& other) noexcept = default;
Physics::~Physics() = default;

b2Body* Physics::make_body(tickwire::ConstEntity entity) {
  b2BodyDef body;
  body.type = b2_dynamicBody;
  b2PolygonShape box;
  b2CircleShape circle;
  b2FixtureDef fixture;
  fixture.shape = &circle;
  fixture.density = 1;
  if (const auto* crate = entity.try_get<Crate>()) {
    box.SetAsBox(crate->side / 2, crate->side / 2);
    fixture.shape = &box;
    fixture.filter.categoryBits = crates;
    body.linearDamping = body.angularDamping = 4;
  } else if (entity.has<Pawn>()) {
    circle.m_radius = pawn_radius;
    fixture.density = 4;
    fixture.filter.categoryBits = pawns;
    fixture.filter.maskBits = walls | crates;
    body.fixedRotation = true;
  } else {
    circle.m_radius = 0.1F;
    fixture.restitution = 0.6F;
    fixture.filter.categoryBits = grenades;
    fixture.filter.maskBits = walls;
    body.linearDamping = 1;
  }
  const Body& start = entity.get<Body>();
  body.position = {start.at.x, start.at.y};
  body.angle = start.angle;
  b2Body* made = world_->CreateBody(&body);
  made->CreateFixture(&fixture);
  return made;
}

void Physics::step(tickwire::Registry& registry, float seconds) {
  std::erase_if(bodies_, [&](const auto& entry) {
    const auto entity = registry.find(entry.first);
    const bool gone = !entity || !entity->template has<Body>();
    if (gone) world_->DestroyBody(entry.second);
    return gone;
  });
  registry.each([&](tickwire::ConstEntity entity, const Body& state) {
    b2Body*& body = bodies_[entity];
    if (body == nullptr) body = make_body(entity);
    if (state_of(*body).at != state.at) body->SetTransform({state.at.x, state.at.y}, state.angle);
    body->SetLinearVelocity({state.velocity.x, state.velocity.y});
    body->SetAngularVelocity(state.spin);
  });
  world_->Step(seconds, 8, 3);
  for (const auto& [id, body] : bodies_) registry.get(id).get<Body>() = state_of(*body);
}

}  // namespace duel
