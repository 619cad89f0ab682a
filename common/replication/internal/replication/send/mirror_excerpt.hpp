#pragma once

#include <set>
#include <span>

#include "replication/receive/change_log.hpp"
#include "replication/send/excerpt.hpp"
#include "replication/send/subscription.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Sends on what a mirror has received, or some groups of that, in any format.
class MirrorExcerpt {
 public:
  /// The numbers of the mirror's groups that it takes. Null stands for all.
  using Selection = const std::set<GroupId>*;

  /// Copies them. Large snapshots are encoded through `executor`.
  MirrorExcerpt(const WireState& state, Selection groups, Executor executor);

  /// Call it for each delta of that mirror, whose `log` it is. `reselected` are the groups that
  /// have joined or left the selection. It then has a delta in each of the `formats`.
  void follow(const WireState& state, const ChangeLog& log, Formats formats, Selection groups = {},
              std::span<const GroupId> reselected = {});

  const HeldGroups& held() const { return reader_.held(); }
  std::size_t snapshot_cost(Format format) const { return held().snapshot_cost(cache_, format); }
  /// Each begins the tick in `out`, and adds its state.
  void write_delta(const DeltaHead& head, TickWriter& out) {
    held().write_delta(head, cache_, out);
  }
  void write_snapshot(const SnapshotHead& head, TickWriter& out) {
    held().write_snapshot(head, cache_, out);
  }

 private:
  void settle(const WireState& state, Selection groups);

  Departures departures_;
  Channels channels_;
  Excerpt excerpt_{channels_, everyone, Excerpt::Layout::original};
  OriginalRows rows_;
  DeltaEncoder encoder_;
  SectionCache cache_;
  Subscription reader_;
};

}  // namespace tickwire::detail
