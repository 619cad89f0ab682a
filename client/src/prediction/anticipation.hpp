#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

/// One component of a player's entity, as it will be once the unanswered commands are applied.
template <class Value>
class Anticipation {
 public:
  using Step = std::function<void(Value&)>;

  /// Null while the mirror has no value to start from.
  const Value* value() const { return predicted_ ? &*predicted_ : nullptr; }

  /// The command with this number has been sent. It `repeats` if it is an input with the buttons
  /// of the one before.
  void add(std::uint64_t command, bool repeats, Step step) {
    pending_.push_back({command, std::move(step), repeats});
    if (predicted_) pending_.back().step(*predicted_);
  }

  /// Starts again from the mirror, in which the entity `id` has `actual`. `reconcile(guess, actual,
  /// commands)` mends the guess, and says whether it was right. If it was not, this returns what
  /// had been predicted. The room has already stood in for `owed` of the inputs after `acked`.
  template <class Reconcile>
  std::optional<Value> follow(EntityId id, std::optional<Value> actual, std::uint64_t acked,
                              std::uint32_t owed, const Reconcile& reconcile) {
    if (std::exchange(entity_, id) != id || !actual) settled_.reset();
    std::size_t steps = 0;
    // One input can have several steps.
    std::uint64_t last_owed = 0;
    for (Pending& each : pending_) {
      if (each.command > std::max(acked, last_owed) && each.repeats && owed > 0) {
        --owed;
        last_owed = each.command;
      }
      const bool is_owed = each.command == last_owed;
      const bool had_run = std::exchange(each.has_run, each.command <= acked || is_owed);
      if (had_run || !each.has_run) continue;
      if (settled_) each.step(*settled_);
      ++steps;
    }
    while (!pending_.empty() && pending_.front().command <= acked) pending_.pop_front();
    if (!actual) {
      predicted_.reset();
      return std::nullopt;
    }

    const bool corrected = settled_ && !reconcile(*settled_, *actual, steps);
    if (!settled_) settled_ = std::move(actual);
    std::optional<Value> before = std::exchange(predicted_, Value(*settled_));
    for (const Pending& each : pending_) {
      if (!each.has_run) each.step(*predicted_);
    }
    if (!corrected) before.reset();
    return before;
  }

 private:
  struct Pending {
    std::uint64_t command;
    Step step;
    bool repeats;
    /// The mirror shows its effect.
    bool has_run = false;
  };

  std::deque<Pending> pending_;
  EntityId entity_;
  // The room's own value at the mirror's tick, as well as it is known: the mirror's is rounded.
  std::optional<Value> settled_;
  std::optional<Value> predicted_;
};

}  // namespace tickwire::detail
