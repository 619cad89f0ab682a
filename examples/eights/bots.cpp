// Usage: eights-bots ADDRESS
// Plays ten games of two at once, on a server with --rooms.
#include <iostream>
#include <tickwire/bots.hpp>

#include "strategy.hpp"

int main(int argc, char** argv) try {
  const tickwire::BotsOptions options{
      .count = 20, .duration = std::chrono::minutes(2), .command_rate = 50, .rooms = 10};
  const auto report = tickwire::run_bots(
      eights::schema(), argc > 1 ? argv[1] : "localhost:7777", options,
      [](tickwire::Bot& bot) { bot.on_turn([&bot] { eights::make_move(bot); }); });
  std::cout << report;
  return report ? 0 : 1;
} catch (const tickwire::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
