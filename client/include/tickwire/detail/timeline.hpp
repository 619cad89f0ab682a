#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "tickwire/detail/change_queue.hpp"
#include "tickwire/mirror.hpp"

namespace tickwire::detail {

/// The ChangeQueue of one component of a typed mirror. Interpolation keeps the values.
class Timeline {
 public:
  using Span = ChangeQueue::Span;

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
  Span locate(EntityId id, double time) const { return changes_.locate(id, time, mirror_.tick()); }

  /// `type` is that of a component of the mirror's schema.
  void mix(const TypeInfo& type, const void* from, const void* to, const Span& span,
           void* out) const;

 private:
  const Mirror& mirror_;
  ChangeQueue changes_;
  Hook hook_;
};

}  // namespace tickwire::detail
