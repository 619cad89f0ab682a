#include <gmock/gmock.h>

#include <tickwire/matchers.hpp>

#include "rules.hpp"
#include "strategy.hpp"

namespace eights {
namespace {

struct Match {
  explicit Match(const tickwire::RoomOptions& options = {}) : game{simulation(), options} {}

  std::string play_out() {
    EXPECT_TRUE(game.tick_until([this] {
      make_move(ann);
      make_move(bob);
      return game.room().result().has_value();
    }));
    return game.room().result().value_or("");
  }

  tickwire::Harness game;
  tickwire::TestClient& ann = game.join("ann");
  tickwire::TestClient& bob = game.join("bob");
};

TEST(Eights, AMoveOutOfTurnIsRejected) {
  Match match;
  std::string reason;
  match.bob.on_rejected([&](std::uint64_t, std::string_view why) { reason = why; });
  match.bob.send(Draw{});
  match.game.tick();
  EXPECT_EQ(reason, "it is not your turn");
  EXPECT_THAT(match.bob, tickwire::InSync());
}

TEST(Eights, NoByteOfAnnsDependsOnBobsHandOrTheDeck) {
  const auto bytes = [](tickwire::TestClient& client, Match& match, bool swap) {
    const std::size_t before = client.received().size();
    tickwire::Room& room = match.game.room();
    auto& deck = room.registry().global().get<Deck>().cards;
    auto& hand = room.players().back().entity().get<Hand>().cards;
    if (swap) std::swap(deck.front(), hand.front());
    match.game.tick();
    return client.received().substr(before);
  };
  Match plain;
  Match swapped;
  EXPECT_EQ(bytes(plain.ann, plain, false), bytes(swapped.ann, swapped, true));
  EXPECT_NE(bytes(plain.bob, plain, false), bytes(swapped.bob, swapped, true));
}

TEST(Eights, ASlowPlayerDrawsAndLosesTheTurn) {
  Match match{{.settings = {{"turn_seconds", "1"}}}};
  match.game.tick(60);
  EXPECT_EQ(match.ann.entity().value().get<Seat>().cards, 6);
  EXPECT_TRUE(has_turn(match.bob.registry(), match.bob.player()));
}

TEST(Eights, TheLastPlayerWins) {
  Match match;
  match.ann.leave();
  EXPECT_EQ(match.play_out(), "bob wins by default");
}

TEST(Eights, ARecordedGameVerifies) {
  const std::string file = testing::TempDir() + "eights.tickwire";
  Match match{{.record = file, .overwrite = true}};
  EXPECT_THAT(match.play_out(), testing::EndsWith(" wins"));
  const tickwire::Verification result = tickwire::verify(simulation(), file);
  EXPECT_TRUE(result) << result;
}

}  // namespace
}  // namespace eights
