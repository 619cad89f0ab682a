// What the server and the clients of Crazy Eights share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tickwire/ecs.hpp>
#include <tickwire/schema.hpp>
#include <vector>

namespace eights {

enum class Suit : std::uint8_t { clubs, diamonds, hearts, spades };
BOOST_DESCRIBE_ENUM(Suit, clubs, diamonds, hearts, spades)

struct Card {
  int rank;
  Suit suit;
  bool operator==(const Card&) const = default;
};
BOOST_DESCRIBE_STRUCT(Card, (), (rank, suit))

// On each player's entity.
struct Seat {
  std::string name;
  int cards;
};
struct Hand {
  std::vector<Card> cards;
};
BOOST_DESCRIBE_STRUCT(Seat, (), (name, cards))
BOOST_DESCRIBE_STRUCT(Hand, (), (cards))

// On the global entity, once the cards are dealt.
struct Deck {
  std::vector<Card> cards;
};
struct Pile {
  std::vector<Card> cards;
};
struct Turn {
  tickwire::PlayerId player;
  std::uint64_t deadline;
};
BOOST_DESCRIBE_STRUCT(Deck, (), (cards))
BOOST_DESCRIBE_STRUCT(Pile, (), (cards))
BOOST_DESCRIBE_STRUCT(Turn, (), (player, deadline))

// Two commands and an event.
struct Play {
  Card card;
};
struct Draw {};
struct TimedOut {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Play, (), (card))
BOOST_DESCRIBE_STRUCT(TimedOut, (), (name))

inline tickwire::Schema schema() {
  tickwire::Schema s{"eights"};
  s.component<Seat>("Seat");
  s.component<Hand>("Hand").owner_only();
  s.component<Deck>("Deck").server_only();
  s.component<Pile>("Pile");
  s.component<Turn>("Turn");
  s.command<Play>("Play");
  s.command<Draw>("Draw");
  s.event<TimedOut>("TimedOut");
  return s;
}

inline bool fits(Card card, const Pile& pile) {
  const Card top = pile.cards.back();
  return card.rank == 8 || card.rank == top.rank || card.suit == top.suit;
}

/// It works on the room's registry and on a mirror.
inline bool has_turn(const tickwire::Registry& registry, std::optional<tickwire::PlayerId> player) {
  const Turn* turn = registry.global().try_get<Turn>();
  return turn != nullptr && turn->player == player;
}

}  // namespace eights
