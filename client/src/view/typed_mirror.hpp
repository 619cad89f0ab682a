#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "replication/receive/projection.hpp"
#include "view/hook_list.hpp"

namespace tickwire::detail {

/// What a Client and a Replay share: it shows ticks in a registry, and runs the game's hooks. The
/// first exception of a hook is left in `thrown`; what a call itself throws is a fault of the
/// stream, or comes from an adapter of the game's, and leaves part of a tick.
class TypedMirror {
 public:
  TypedMirror(Registry& registry, const Schema& schema)
      : registry_(registry),
        local_(schema, SchemaForm::client),
        event_hooks_(local_.types().size()) {}

  const LocalSchema& local() const { return local_; }
  std::uint64_t tick() const { return tick_; }
  double tick_rate() const { return tick_rate_; }
  /// `far_period` is as in Welcome.
  void set_timing(double tick_rate, std::uint64_t far_period) {
    tick_rate_ = tick_rate;
    far_period_ = std::max<std::uint64_t>(far_period, 1);
  }
  /// How many ticks the last delta covered.
  std::uint32_t stride() const { return stride_; }
  std::uint64_t event_tick() const { return tick_ - event_age_; }

  /// The ticks between two samples of a far cell, and of a component wherever it is.
  std::uint64_t far_period() const { return far_period_; }
  std::uint64_t period_of(const ComponentType& type) const;
  /// Only in a hook: whether the tick says that this entity is in a far cell.
  bool is_far(EntityId id) const;

  /// Empties the registry, for a stream that starts from nothing. Throws, and changes nothing, if
  /// the schemas clash.
  void restart(const WireSchema& remote, MemoryLimit limit, std::exception_ptr& thrown);
  /// Applies a tick, and runs all its hooks. The events from `missed_from` up to it were lost.
  void show(const WireState& state, const ChangeLog& log, std::optional<std::uint64_t> missed_from,
            std::exception_ptr& thrown);

  /// Throws if the type is not an event of the schema.
  HookList<const void*>& event_hooks(const ComponentType& type);
  HookList<>& tick_hooks() { return tick_hooks_; }
  HookList<std::uint64_t, std::uint64_t>& skip_hooks() { return skip_hooks_; }

 private:
  Registry& registry_;
  LocalSchema local_;
  std::optional<Projection> projection_;
  std::uint64_t tick_ = 0;
  std::uint32_t stride_ = 1;
  std::uint32_t event_age_ = 0;
  double tick_rate_ = 0;
  std::uint64_t far_period_ = 1;
  // Set while it shows a tick.
  const WireState* state_ = nullptr;
  const ChangeLog* log_ = nullptr;
  // These two are by local type. The rates are the server's.
  std::vector<double> rates_;
  std::vector<HookList<const void*>> event_hooks_;
  HookList<> tick_hooks_;
  HookList<std::uint64_t, std::uint64_t> skip_hooks_;
};

}  // namespace tickwire::detail
