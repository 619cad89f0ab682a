#pragma once

#include <tickwire/view.hpp>

#include "game.hpp"

namespace duel {

/// What a player's screen shows. Its own pawn, its grenades and the crates that it could soon push
/// are predicted.
class Screen : public tickwire::View {
 public:
  explicit Screen(tickwire::Client& client)
      : View(client, movement, {.also_predict = std::bind_front(is_in_reach, std::cref(client))}) {}

 private:
  static bool is_in_reach(const tickwire::Client& client, tickwire::ConstEntity entity) {
    const auto me = client.entity();
    return me && entity.has<Crate>() && length(entity.get<Body>().at - me->get<Body>().at) < 6;
  }
};

}  // namespace duel
