#pragma once

#include <map>
#include <memory>

#include "game.hpp"

class b2Body;
class b2World;

namespace duel {

/// A Box2D world with the yard's walls, and a body for each entity that has a Body. It knows
/// nothing of the network.
class Physics {
 public:
  Physics();
  Physics(Physics&& other) noexcept;
  Physics& operator=(Physics&& other) noexcept;
  ~Physics();

  /// Takes over what the game has made, removed and changed, moves it all, and writes it back.
  void step(tickwire::Registry& registry, float seconds);

 private:
  b2Body* make_body(tickwire::ConstEntity entity);

  std::unique_ptr<b2World> world_;
  std::map<tickwire::EntityId, b2Body*> bodies_;
};

}  // namespace duel
