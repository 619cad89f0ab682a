#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

/// The best guess at a number that the room rounded to `actual`, with a precision of `step`.
/// Nothing if rounding cannot explain the difference, given that `commands` were applied.
///
/// The mirror says only that the room's number is within half a step of its own. So a prediction
/// keeps its unrounded digits while it is in that range, and is otherwise pulled to the range's
/// edge, which can only bring it nearer the truth. Errors of rounding then never add up.
inline std::optional<double> refine_guess(double guess, double actual, double step,
                                          std::size_t commands) {
  if (guess == actual || (std::isnan(guess) && std::isnan(actual))) return actual;
  // Both may be rounded, each command can pass one field's error on to another, and a float has a
  // rounding of its own.
  const double allowed = step * (1 + static_cast<double>(commands) / 2) +
                         std::min(step, std::abs(actual) * std::numeric_limits<float>::epsilon());
  if (!(std::abs(guess - actual) <= allowed)) return std::nullopt;
  return std::clamp(guess, actual - step / 2, actual + step / 2);
}

/// One component of a player's entity, as it will be once the unanswered commands are applied.
template <class Value>
class Anticipation {
 public:
  using Step = std::function<void(Value&)>;

  /// Null while the mirror has no value to start from.
  const Value* value() const { return predicted_ ? &*predicted_ : nullptr; }

  /// The command with this number has been sent.
  void add(std::uint64_t command, Step step) {
    pending_.push_back({command, std::move(step)});
    if (predicted_) pending_.back().step(*predicted_);
  }

  /// Starts again from the mirror, in which the entity `id` has `actual`. `reconcile(guess, actual,
  /// commands)` mends the guess, and says whether it was right. If it was not, this returns what
  /// had been predicted.
  template <class Reconcile>
  std::optional<Value> follow(EntityId id, std::optional<Value> actual, std::uint64_t acked,
                              const Reconcile& reconcile) {
    if (std::exchange(entity_, id) != id || !actual) settled_.reset();
    std::size_t steps = 0;
    for (; !pending_.empty() && pending_.front().command <= acked; ++steps) {
      if (settled_) pending_.front().step(*settled_);
      pending_.pop_front();
    }
    if (!actual) {
      predicted_.reset();
      return std::nullopt;
    }

    const bool corrected = settled_ && !reconcile(*settled_, *actual, steps);
    if (!settled_) settled_ = std::move(actual);
    std::optional<Value> before = std::exchange(predicted_, Value(*settled_));
    for (const Pending& each : pending_) each.step(*predicted_);
    if (!corrected) before.reset();
    return before;
  }

 private:
  struct Pending {
    std::uint64_t command;
    Step step;
  };

  std::deque<Pending> pending_;
  EntityId entity_;
  // The room's own value at the mirror's tick, as well as it is known: the mirror's is rounded.
  std::optional<Value> settled_;
  std::optional<Value> predicted_;
};

}  // namespace tickwire::detail
