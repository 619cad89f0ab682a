#pragma once

#include <optional>
#include <tickwire/random.hpp>

#include "screen.hpp"

namespace duel {

/// Plays as a person would: by what is on its screen.
class Tactics {
 public:
  Tactics(tickwire::Client& client, std::uint64_t seed)
      : client_(client), screen_(client), random_(seed) {}

  /// Call it once for each frame, or for each tick.
  void play() {
    const auto me = screen_.entity();
    if (!me) return;
    if (random_.chance(0.03)) heading_ = static_cast<float>(random_.real(-3.14, 3.14));
    const std::optional<Vec> enemy = way_to_nearest_enemy(*me);
    const float aim = enemy ? angle_of(*enemy) : heading_;
    client_.send(Stick{towards(heading_), aim, random_.chance(0.01), random_.chance(0.005)});
    if (enemy && ++frames_ % 20 == 0) client_.send(Fire{aim});
  }

 private:
  std::optional<Vec> way_to_nearest_enemy(tickwire::ConstEntity me) const {
    std::optional<Vec> nearest;
    screen_.registry().each([&](tickwire::ConstEntity entity, const Pawn&, const Body& body) {
      const Vec way = body.at - me.get<Body>().at;
      if (entity != me && (!nearest || length(way) < length(*nearest))) nearest = way;
    });
    return nearest;
  }

  tickwire::Client& client_;
  Screen screen_;
  tickwire::Random random_;
  float heading_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace duel
