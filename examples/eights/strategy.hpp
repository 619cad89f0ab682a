// A simple player, for the bots and the tests.
#pragma once

#include <tickwire/client.hpp>

#include "game.hpp"

namespace eights {

/// On its turn, plays the first card that fits, or draws.
inline void make_move(tickwire::Client& client) {
  if (client.acked() < client.sent() || !has_turn(client.registry(), client.player())) return;
  const Pile& pile = client.registry().global().get<Pile>();
  for (const Card card : client.entity().value().get<Hand>().cards) {
    if (!fits(card, pile)) continue;
    client.send(Play{card});
    return;
  }
  client.send(Draw{});
}

}  // namespace eights
