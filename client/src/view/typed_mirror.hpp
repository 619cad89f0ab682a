#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "replication/receive/projection.hpp"
#include "tickwire/detail/change_times.hpp"
#include "view/hook_list.hpp"

namespace tickwire::detail {

/// Why there may be something new to draw.
enum class FrameCause : std::uint8_t { poll, input };

struct PictureClock {
  /// The time to draw at, in ticks.
  std::function<double()> time;
  /// Whether no tick will follow.
  std::function<bool()> has_ended;
  /// If it is set, it hears of each time that the game does draw at.
  std::function<void(double)> look_at;
};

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
  const Registry& registry() const { return registry_; }
  std::uint64_t tick() const { return tick_; }
  /// The player's own entity, or the null id.
  EntityId me() const { return me_; }
  /// How often it has been emptied for a new stream.
  std::uint64_t restarts() const { return restarts_; }
  /// Whether a tick's `changing_hooks` have run, and its `changed_hooks` have not.
  bool is_changing() const { return changing_; }
  /// How the stream's type is read. Null if the game does not know it.
  const Projection::Reading* reading(TypeNumber remote) {
    return projection_.value().reading(remote);
  }
  const PictureClock& picture_clock() const { return picture_clock_; }
  void set_picture_clock(PictureClock clock) { picture_clock_ = std::move(clock); }
  double tick_rate() const { return tick_rate_; }
  /// `far_period` is as in Welcome.
  void set_timing(double tick_rate, std::uint64_t far_period) {
    tick_rate_ = tick_rate;
    far_period_ = std::max<std::uint64_t>(far_period, 1);
  }
  /// How many ticks the last delta covered.
  std::uint32_t stride() const { return stride_; }
  TickTiming timing() const { return {tick_, stride_, far_period_}; }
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
  /// These two run before and after a tick is applied to the registry.
  HookList<const ChangeLog&>& changing_hooks() { return changing_hooks_; }
  HookList<const ChangeLog&>& changed_hooks() { return changed_hooks_; }
  /// The mirror's owner runs these, between ticks.
  HookList<FrameCause>& frame_hooks() { return frame_hooks_; }

 private:
  Registry& registry_;
  LocalSchema local_;
  std::optional<Projection> projection_;
  std::uint64_t tick_ = 0;
  EntityId me_;
  std::uint64_t restarts_ = 0;
  bool changing_ = false;
  PictureClock picture_clock_;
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
  HookList<const ChangeLog&> changing_hooks_;
  HookList<const ChangeLog&> changed_hooks_;
  HookList<FrameCause> frame_hooks_;
};

}  // namespace tickwire::detail
