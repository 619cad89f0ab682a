#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>

#include "rate_limit.hpp"

namespace tickwire::v1 {
class Input;
class Inputs;
}  // namespace tickwire::v1

namespace tickwire::detail {

/// A player may have this many commands unanswered, and the room remembers as many rejections that
/// the client has not confirmed.
inline constexpr std::size_t command_window = 1024;

/// One player's commands, on their way into a room's inputs at no more than a rate. A second's
/// worth can be saved up.
class CommandQueue {
 public:
  CommandQueue();
  CommandQueue(CommandQueue&& other) noexcept;
  CommandQueue& operator=(CommandQueue&& other) noexcept;
  ~CommandQueue();

  /// Those that wait here, and those that were released and have not been applied yet.
  std::size_t unanswered() const { return unanswered_; }
  bool has_waiting() const { return !waiting_.empty(); }

  void add(v1::Input command);
  /// Appends to `inputs` as many as the rate allows at this second of game time.
  void release(v1::Inputs& inputs, double per_second, double now);
  void release_all(v1::Inputs& inputs);
  /// Returns the number of the first that was waiting.
  std::optional<std::uint64_t> drop_waiting();
  void note_answer() { --unanswered_; }

 private:
  void release_one(v1::Inputs& inputs);

  std::list<v1::Input> waiting_;
  std::size_t unanswered_ = 0;
  std::optional<RateLimit> rate_;
  double began_ = 0;
};

}  // namespace tickwire::detail
