#pragma once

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
  void set_tick_rate(double rate) { tick_rate_ = rate; }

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
  double tick_rate_ = 0;
  // By local type.
  std::vector<HookList<const void*>> event_hooks_;
  HookList<> tick_hooks_;
  HookList<std::uint64_t, std::uint64_t> skip_hooks_;
};

}  // namespace tickwire::detail
