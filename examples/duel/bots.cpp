// duel-bots ADDRESS [COUNT [SECONDS]]
#include <iostream>
#include <tickwire/bots.hpp>

#include "tactics.hpp"

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 4)
    throw std::invalid_argument("usage: duel-bots ADDRESS [COUNT [SECONDS]]");
  const tickwire::BotsOptions options{
      .count = argc > 2 ? std::stoul(argv[2]) : 2,
      .duration = std::chrono::seconds(argc > 3 ? std::stoi(argv[3]) : 10)};
  const auto report = tickwire::run_bots(duel::schema(), argv[1], options, [](tickwire::Bot& bot) {
    bot.on_tick([tactics = std::make_shared<duel::Tactics>(bot, bot.seed())] { tactics->play(); });
  });
  std::cout << report;
  return report ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "duel-bots: " << error.what() << '\n';
  return 2;
}
