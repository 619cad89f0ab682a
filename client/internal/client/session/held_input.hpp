#pragma once

#include <deque>
#include <optional>
#include <string>

#include "replication/state/view_time.hpp"

namespace tickwire::detail {

/// Turns the values that a game gives, one a frame, into one for each tick. A tick takes the newest
/// value, but each state of the buttons gets a tick, so a press of one frame is not lost.
class HeldInput {
 public:
  struct Value {
    std::string bytes;
    /// As by WireSchema::buttons.
    std::string buttons;
    /// Only the first tick that takes a value has this.
    std::optional<ViewTime> seen;
  };

  void set(Value value);
  /// Whether the next tick would change a button.
  bool has_news() const { return !waiting_.empty() && waiting_.front().buttons != taken_.buttons; }
  Value take();
  /// No tick has taken a value for some time, so only the newest still counts.
  void forget_presses();

 private:
  std::deque<Value> waiting_;
  Value taken_;
};

}  // namespace tickwire::detail
