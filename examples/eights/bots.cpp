// By default it plays ten games of two at once, on a server with --rooms.
#include <tickwire/bots.hpp>

#include "strategy.hpp"

int main(int argc, char** argv) {
  return tickwire::bots_main(
      argc, argv, eights::schema(),
      [](tickwire::Bot& bot) { bot.on_turn([&bot] { eights::make_move(bot); }); },
      {.count = 20, .duration = std::chrono::minutes(2), .command_rate = 50, .rooms = 10});
}
