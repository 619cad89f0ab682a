// When one component changed, for every entity of a mirror: one queue of changes, oldest first, in
// which each change points to the same entity's previous one. An entity that stands still costs
// nothing. The values are kept by Interpolation, in a queue of the same order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "tickwire/detail/change_times.hpp"
#include "tickwire/mirror.hpp"

namespace tickwire::detail {

class Timeline {
 public:
  /// Positions in the queue. Nothing stands for the mirror's own value.
  struct Span {
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    double fraction = 0;
    /// From the one to the other.
    double ticks = 1;
  };

  /// Calls `on_expiry` with the number of changes that leave the front of the queue.
  Timeline(Mirror& mirror, const ComponentType& type, std::uint64_t history,
           std::function<void(std::size_t)> on_expiry);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  /// Queues a change at the mirror's tick.
  void add(EntityId id);
  /// The component has come or gone.
  void forget(EntityId id);
  Span locate(EntityId id, double time) const;

  /// `type` is that of a component of the mirror's schema.
  void mix(const TypeInfo& type, const void* from, const void* to, const Span& span,
           void* out) const;

 private:
  struct Change {
    /// As in ChangeTimes.
    std::uint64_t start;
    std::uint64_t end;
    std::uint64_t previous;
  };

  std::uint64_t& newest_of(EntityId id);
  void end_tick();

  const Mirror& mirror_;
  ComponentType type_;
  std::uint64_t history_;
  // The component's, as of the last tick.
  std::uint64_t period_ = 1;
  std::function<void(std::size_t)> on_expiry_;
  std::uint64_t last_tick_;
  std::deque<Change> changes_;
  // Changes are numbered from 1. This is the number at the front; lower ones have expired.
  std::uint64_t first_ = 1;
  // By entity index: the number of its last change.
  std::vector<std::uint64_t> newest_;
  ChangeTimes times_;
  Hook hook_;
};

}  // namespace tickwire::detail
