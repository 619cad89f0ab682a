#include "rules.hpp"

#include <algorithm>

namespace eights {
namespace {

using tickwire::Entity;
using tickwire::Player;
using tickwire::Room;

Entity table(Room& room) { return room.registry().global(); }

void draw_card(Player player) {
  auto& deck = table(player.room()).get<Deck>().cards;
  if (deck.empty()) {
    auto& pile = table(player.room()).get<Pile>().cards;
    deck.assign(pile.begin(), pile.end() - 1);
    pile.erase(pile.begin(), pile.end() - 1);
    player.room().random().shuffle(deck);
  }
  if (deck.empty()) return;
  player.entity().get<Hand>().cards.push_back(deck.back());
  deck.pop_back();
}

void pass_turn(Player from) {
  Room& room = from.room();
  const std::vector<Player> players = room.players();
  const auto next = std::ranges::find(players, from) + 1;
  const double ticks = room.setting<double>("turn_seconds") / room.time_step();
  table(room).set(Turn{next == players.end() ? players.front() : *next,
                       room.tick() + static_cast<std::uint64_t>(ticks)});
}

void deal(Room& room) {
  Deck deck;
  for (int i = 0; i < 52; ++i) deck.cards.push_back({(i % 13) + 1, static_cast<Suit>(i / 13)});
  room.random().shuffle(deck.cards);
  const Pile pile{{deck.cards.back()}};
  deck.cards.pop_back();
  table(room).set(deck, pile);
  for (const Player player : room.players()) {
    for (int i = 0; i < 5; ++i) draw_card(player);
  }
  pass_turn(room.players().back());
}

void win(Player player, const std::string& how) {
  table(player.room()).remove<Turn>();
  player.room().finish(player.name() + how);
}

void join(Player player) {
  Room& room = player.room();
  if (table(room).has<Turn>()) return player.reject("the game has begun");
  player.entity().set(Seat{player.name(), 0}, Hand{});
  if (room.players().size() == room.setting<std::size_t>("players")) deal(room);
}

void play(Player player, const Play& command) {
  Room& room = player.room();
  if (!has_turn(room.registry(), player)) return player.reject("it is not your turn");
  auto& hand = player.entity().get<Hand>().cards;
  auto& pile = table(room).get<Pile>();
  if (!fits(command.card, pile)) return player.reject("that card does not fit");
  if (std::erase(hand, command.card) == 0) return player.reject("you do not hold that card");
  pile.cards.push_back(command.card);
  if (hand.empty()) return win(player, " wins");
  pass_turn(player);
}

void draw(Player player, const Draw&) {
  if (!has_turn(player.room().registry(), player)) return player.reject("it is not your turn");
  draw_card(player);
  pass_turn(player);
}

void leave(Player player) {
  Room& room = player.room();
  if (!table(room).has<Turn>()) return;
  if (has_turn(room.registry(), player)) pass_turn(player);
  auto& deck = table(room).get<Deck>().cards;
  const auto& hand = player.entity().get<const Hand>().cards;
  deck.insert(deck.begin(), hand.begin(), hand.end());
  std::vector<Player> others = room.players();
  std::erase(others, player);
  if (others.size() == 1) win(others.front(), " wins by default");
}

void time_out(Room& room, const Turn& turn) {
  if (room.tick() < turn.deadline) return;
  const Player player = room.find(turn.player).value();
  room.send(TimedOut{player.name()});
  draw_card(player);
  pass_turn(player);
}

void count_cards(const Hand& hand, Seat& seat) { seat.cards = static_cast<int>(hand.cards.size()); }

void set_up(Room& room) {
  room.setting("players", 2, 2, 4);
  room.setting("turn_seconds", 20.0, 0.1, 600.0);
  room.on_join(join).on_leave(leave).on_command(play).on_command(draw);
  room.systems().add("time_out", time_out).add("count_cards", count_cards);
}

}  // namespace

tickwire::Simulation simulation() { return {schema(), set_up}; }

}  // namespace eights
