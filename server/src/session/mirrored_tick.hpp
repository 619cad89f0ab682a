#pragma once

#include <optional>

#include "replication/receive/wire_mirror.hpp"
#include "replication/send/mirror_excerpt.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::detail {

/// The last tick that a mirror received, from a recording or from NATS, to be served again in any
/// format. All that was for the player who recorded it is left out, unless `set_me` is called.
class MirroredTick final : public TickSource {
 public:
  /// It starts at the mirror's tick, of which it has only a snapshot. `executor` encodes large
  /// ones.
  MirroredTick(const WireMirror& mirror, bool complete, const Executor& executor);

  /// Call it for each delta that the mirror then applies. It encodes that in the `formats`.
  void follow(const WireMirror& mirror, Formats formats);
  /// Ids now mean other entities than at that tick, so a client must first let go of all it has.
  void follow_rollback(std::uint64_t from_tick) { rolled_back_from_ = from_tick; }
  /// How many tick numbers pass in a second of real time.
  void set_pace(double ticks_per_second) {
    tick_time_ = std::chrono::duration<double>(1 / ticks_per_second);
  }
  void set_me(std::optional<EntityId> me) { me_ = me; }

  std::uint64_t tick() const override { return head_.tick; }
  std::optional<EntityId> me() const override { return me_; }
  std::size_t snapshot_cost(Format format) const override { return state_.snapshot_cost(format); }
  void write_snapshot(TickWriter& out) override;
  void write_delta(TickWriter& out, bool take_strides) override;
  std::chrono::duration<double> tick_time() const override { return tick_time_; }
  const HeldGroups& groups() const override { return state_.held(); }
  Strides& strides() override { return strides_; }
  void hold_events(HeldEvents& events) const override { events_.append_to(events); }

 private:
  void take_events(const ChangeLog& log);

  MirrorExcerpt state_;
  Strides strides_;
  bool complete_;
  DeltaHead head_;
  std::optional<EntityId> me_;
  std::chrono::duration<double> tick_time_{1};
  std::optional<std::uint64_t> rolled_back_from_;
  HeldEvents events_;
};

}  // namespace tickwire::detail
