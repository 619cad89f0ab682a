#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <utility>

#include "game/game.hpp"
#include "server/session/client_log.hpp"

namespace tickwire::detail {

/// Tells a game's developer of mistakes that do not stop its room.
class GameAdvice {
 public:
  GameAdvice(const Game& game, Logger log) : game_(game), log_(std::move(log)) {}

  /// Call it after each tick, with that tick's inputs.
  void review(std::span<const GameInput> inputs);
  /// The first thing that a handler has thrown since the last call.
  std::optional<std::string> take_handler_error() { return std::exchange(handler_error_, {}); }

 private:
  std::string handler_of(const GameInput& input) const;
  void look_for_undeclared_components();

  const Game& game_;
  Logger log_;
  // A client can make a faulty handler throw as often as it likes.
  ClientLog limited_;
  std::optional<std::string> handler_error_;
  std::uint64_t reviews_ = 0;
  std::unordered_set<ComponentType> reported_;
};

}  // namespace tickwire::detail
