#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

#include "game/game_input.hpp"
#include "server/admission/rate_limit.hpp"

namespace tickwire::detail {

/// One player's commands, on their way into a room's inputs at no more than a rate. A second's
/// worth can be saved up.
class CommandQueue {
 public:
  /// Those that wait here, and those that were released and have not been applied yet.
  std::size_t unanswered() const { return unanswered_; }
  bool has_waiting() const { return !waiting_.empty(); }

  void add(GameInput command);
  /// Appends to `inputs` as many as the rate allows at this second of game time.
  void release(std::vector<GameInput>& inputs, double per_second, double now);
  void release_all(std::vector<GameInput>& inputs);
  /// Returns the number of the first that was waiting.
  std::optional<std::uint64_t> drop_waiting();
  void note_answer() { --unanswered_; }

 private:
  void release_one(std::vector<GameInput>& inputs);

  std::list<GameInput> waiting_;
  std::size_t unanswered_ = 0;
  std::optional<RateLimit> rate_;
  double began_ = 0;
};

}  // namespace tickwire::detail
