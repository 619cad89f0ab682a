// When one component changed, for every entity of a mirror: one queue of changes, oldest first, in
// which each change points to the same entity's previous one. An entity that stands still costs
// nothing. The owner keeps the values that were replaced, in a queue of the same order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "tickwire/detail/change_times.hpp"

namespace tickwire::detail {

class ChangeQueue {
 public:
  /// Positions in the queue. Nothing stands for the mirror's own value.
  struct Span {
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    double fraction = 0;
    /// From the one to the other.
    double ticks = 1;
  };

  /// `tick` is the mirror's, and `period` the ticks between two samples of the component.
  ChangeQueue(std::uint64_t tick, std::uint64_t period) : period_(period), last_tick_(tick) {}

  /// Queues a change.
  void add(const TickTiming& timing, EntityId id, bool is_far);
  /// The component has come or gone.
  void forget(std::uint64_t tick, EntityId id, bool is_far);
  /// Keeps `history` ticks. Returns the number of changes that have left the front of the queue.
  std::size_t end_tick(const TickTiming& timing, std::uint64_t period, std::uint64_t history);
  /// `tick` is the mirror's.
  Span locate(EntityId id, double time, std::uint64_t tick) const;

 private:
  struct Change {
    /// As in ChangeTimes.
    std::uint64_t start;
    std::uint64_t end;
    std::uint64_t previous;
  };

  std::uint64_t& newest_of(EntityId id);

  // As of the last tick.
  std::uint64_t period_;
  std::uint64_t last_tick_;
  std::deque<Change> changes_;
  // Changes are numbered from 1. This is the number at the front; lower ones have expired.
  std::uint64_t first_ = 1;
  // By entity index: the number of its last change.
  std::vector<std::uint64_t> newest_;
  ChangeTimes times_;
};

}  // namespace tickwire::detail
