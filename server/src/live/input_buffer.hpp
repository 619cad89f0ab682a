#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "game/game_input.hpp"
#include "replication/state/input_level.hpp"

namespace tickwire::detail {

/// Holds one player's inputs, so that the game uses one in each tick however unevenly they come.
/// Its other commands keep their places among them.
///
/// When an input is missing, the game repeats the last, and that tick is owed. The late one then
/// pays for it, and moves nothing, so the player ends up where its client predicted. But an input
/// that changes a button always gets a tick of its own, unless it has gone stale.
class InputBuffer {
 public:
  bool empty() const { return waiting_.empty(); }
  /// `buttons` is set for an input, as by WireSchema::buttons.
  void add(GameInput command, std::optional<std::string> buttons);
  /// Appends this tick's commands, of which the game uses the last input. `patience` is the number
  /// of ticks for which the game repeats one. `level` gains a starved tick if this is one.
  void release(std::vector<GameInput>& commands, std::uint32_t patience, InputLevel& level);
  /// For a player whose connection has ended. Its inputs go unused.
  void release_all(std::vector<GameInput>& commands);

 private:
  struct Waiting {
    GameInput command;
    std::optional<std::string> buttons;
  };

  void release_front(std::vector<GameInput>& commands);
  void release_plain_commands(std::vector<GameInput>& commands);
  bool passes_over(Waiting& input, std::uint32_t patience);

  std::list<Waiting> waiting_;
  std::uint32_t inputs_ = 0;
  std::uint32_t owed_ = 0;
  // How old the first input is, if it is one of a backlog that a stalled link has let through.
  std::uint64_t ticks_without_ = 0;
  bool catching_up_ = false;
  // Of the input that the game is using, if it would repeat that.
  std::optional<std::string> held_buttons_;
};

}  // namespace tickwire::detail
