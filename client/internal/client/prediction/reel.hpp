#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>

namespace tickwire::detail {

/// The recent and the predicted states. Each has the number of the input that led to it.
template <class State>
class Reel {
 public:
  /// A time, as the way from one of `states` to the next.
  struct Place {
    std::size_t first;
    double fraction;
  };

  bool empty() const { return states_.empty(); }
  const std::deque<State>& states() const { return states_; }
  const State& newest() const { return states_.back(); }
  /// Null if it does not have that one.
  const State* find(std::uint64_t number) const {
    if (number > newest_ || newest_ - number >= states_.size()) return nullptr;
    return &states_[states_.size() - 1 - (newest_ - number)];
  }
  /// It must not be empty. A time past either end is at that end.
  Place place_of(double time) const {
    const auto last = static_cast<double>(states_.size() - 1);
    const double place = std::clamp(time - static_cast<double>(newest_) + last, 0.0, last);
    return {static_cast<std::size_t>(place), place - std::floor(place)};
  }

  void add(State state) {
    states_.push_back(std::move(state));
    ++newest_;
  }
  /// Gives the newest state this number, and the others those before it.
  void renumber(std::uint64_t newest) { newest_ = newest; }
  void forget_before(std::uint64_t number) {
    while (states_.size() > 1 && newest_ + 1 < number + states_.size()) states_.pop_front();
  }

 private:
  std::deque<State> states_;
  std::uint64_t newest_ = 0;
};

}  // namespace tickwire::detail
