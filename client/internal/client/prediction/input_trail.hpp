#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

namespace tickwire::detail {

/// The last input that the room has answered, and those that are on their way. Each `predict` is
/// called with an Input, the Input before it, and whether that step was predicted before.
template <class Value>
class InputTrail {
 public:
  struct Input {
    /// As the game numbers commands, and as a Reel numbers states.
    std::uint64_t command;
    std::uint64_t step;
    Value value;
    /// As by WireSchema::buttons.
    std::string buttons;
  };

  /// So many inputs have been `sent` before the first that it hears of.
  InputTrail(std::uint64_t sent, Value at_rest) {
    inputs_.push_back({0, sent, std::move(at_rest)});
  }

  void add(std::uint64_t command, Value value, std::string buttons) {
    inputs_.push_back({command, newest_step() + 1, std::move(value), std::move(buttons)});
    ++unpredicted_;
  }
  void forget_answered(std::uint64_t acked) {
    while (inputs_.size() > 1 && inputs_[1].command <= acked) inputs_.pop_front();
    unpredicted_ = std::min(unpredicted_, inputs_.size() - 1);
  }

  std::uint64_t answered_step() const { return inputs_.front().step; }
  std::uint64_t newest_step() const { return inputs_.back().step; }
  /// No earlier one will be compared with the room, or drawn.
  std::uint64_t oldest_needed_step() const {
    return std::min(answered_step(), newest_step() - std::min(newest_step(), pictured_steps));
  }

  template <class Predict>
  void predict_new(const Predict& predict) {
    for (; unpredicted_ > 0; --unpredicted_) {
      const std::size_t next = inputs_.size() - unpredicted_;
      predict(inputs_[next], inputs_[next - 1], false);
    }
  }

  /// Predicts all that are unanswered, and returns how many steps that took. The room has already
  /// repeated an input in place of those that it is `owed`. As there, they pass without a step,
  /// unless they change a button.
  template <class Predict>
  std::uint64_t predict_afresh(std::uint32_t owed, const Predict& predict) {
    std::uint64_t steps = 0;
    for (std::size_t i = 1; i < inputs_.size(); ++i) {
      if (owed > 0 && inputs_[i].buttons == inputs_[i - 1].buttons) {
        --owed;
        continue;
      }
      predict(inputs_[i], inputs_[i - 1], i + unpredicted_ < inputs_.size());
      ++steps;
    }
    unpredicted_ = 0;
    return steps;
  }

 private:
  // The picture is at most so many steps behind the newest.
  static constexpr std::uint64_t pictured_steps = 2;

  std::deque<Input> inputs_;
  // So many of the last are new.
  std::size_t unpredicted_ = 0;
};

}  // namespace tickwire::detail
