#include <tickwire/bots.hpp>

#include "tactics.hpp"

int main(int argc, char** argv) {
  const auto behaviour = [](tickwire::Bot& bot) {
    bot.on_tick([tactics = std::make_shared<duel::Tactics>(bot, bot.seed())] { tactics->play(); });
  };
  return tickwire::bots_main(argc, argv, duel::schema(), behaviour, {.count = 2});
}
