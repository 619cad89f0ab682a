// Usage: eights-client NAME [ADDRESS]
#include <iostream>
#include <tickwire/client.hpp>

#include "game.hpp"

namespace eights {
namespace {

std::string text(Card card) {
  return std::to_string(card.rank) + "cdhs"[static_cast<int>(card.suit)];
}

void ask_for_move(tickwire::Client& client) {
  client.registry().each(
      [](const Seat& seat) { std::cout << seat.name << " holds " << seat.cards << ". "; });
  std::cout << "The pile shows " << text(client.registry().global().get<Pile>().cards.back());
  std::cout << ".\nType d to draw, or one of:";
  const std::vector<Card>& hand = client.entity().value().get<Hand>().cards;
  for (const Card card : hand) std::cout << ' ' << text(card);
  std::cout << '\n';

  std::string word;
  if (!(std::cin >> word)) return client.leave();
  if (word == "d") client.send(Draw{});
  for (const Card card : hand) {
    if (word == text(card)) client.send(Play{card});
  }
}

void play(const std::string& name, const std::string& address) {
  tickwire::Client client{schema(), address, {.name = name}};
  client.on_event([](const TimedOut& event) { std::cout << event.name << " was too slow\n"; });
  client.on_rejected([](std::uint64_t, std::string_view reason) { std::cout << reason << '\n'; });
  while (client.wait(std::chrono::seconds(1))) {
    const bool answered = client.acked() == client.sent();
    if (answered && has_turn(client.registry(), client.player())) ask_for_move(client);
  }
  std::cout << client.close_reason().value().text << '\n';
}

}  // namespace
}  // namespace eights

int main(int argc, char** argv) try {
  eights::play(argc > 1 ? argv[1] : "ann", argc > 2 ? argv[2] : "localhost:7777");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
