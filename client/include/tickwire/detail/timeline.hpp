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

#include "tickwire/mirror.hpp"

namespace tickwire::detail {

class Timeline {
 public:
  /// Positions in the queue. Nothing stands for the mirror's own value.
  struct Span {
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    double fraction = 0;
  };

  /// Calls `on_expiry` with the number of changes that leave the front of the queue.
  Timeline(Mirror& mirror, std::uint64_t history, std::function<void(std::size_t)> on_expiry);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  /// Queues a change at the mirror's tick.
  void add(EntityId id);
  void forget(EntityId id);
  Span locate(EntityId id, double time) const;

  /// `type` is that of a component of the mirror's schema.
  void mix(const TypeInfo& type, const void* from, const void* to, double fraction,
           void* out) const;

 private:
  struct Change {
    std::uint64_t tick;
    std::uint64_t previous;
  };

  void end_tick();

  const Mirror& mirror_;
  std::uint64_t history_;
  std::function<void(std::size_t)> on_expiry_;
  std::uint64_t last_tick_;
  std::deque<Change> changes_;
  // Changes are numbered from 1. This is the number at the front; lower ones have expired.
  std::uint64_t first_ = 1;
  // By entity index.
  std::vector<std::uint64_t> newest_;
  Hook hook_;
};

}  // namespace tickwire::detail
