#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "replication/send/channels.hpp"
#include "replication/send/section_cache.hpp"

namespace tickwire::detail {

/// The groups that one reader receives, and how they differ from the tick before. Call one of the
/// two `update` functions, always the same, once after each update of the channels.
class Subscription {
 public:
  /// It takes the channels that `viewer` sees, under their own numbers.
  void update(const Channels& channels, const Viewer& viewer);
  /// It takes those of the public `channels`, and of the `excerpts` that it is `granted`, which are
  /// in the viewer's cells. It numbers them itself, so the numbers tell nothing of the others.
  void update(const Channels& channels, const Viewer& viewer, const Channels& excerpts,
              std::span<const Member> granted);

  /// The even numbers in order, and then the odd ones.
  NumberedGroups groups() const;
  std::span<const GroupId> dropped() const { return dropped_; }
  std::vector<GroupId> added() const;
  /// Groups that are no longer received because they were emptied, which a client knows itself.
  std::span<const GroupId> closed() const { return closed_; }

  /// Each begins the tick in `out`, and adds its state.
  void write_delta(std::uint64_t tick, SectionCache& cache, TickWriter& out) const;
  void write_snapshot(const SnapshotHead& head, SectionCache& cache, TickWriter& out) const;

 private:
  struct Held {
    GroupId number;
    Channel* channel;
    /// These three find out whether it is still open.
    const Channels* owner;
    GroupId id;
    Serial serial;
    /// In this tick.
    bool added;
  };
  /// A group that it lets go, and from which it must still hear who was destroyed.
  struct Farewell {
    GroupId number;
    const Channel* channel;
    std::vector<Occupant> destroyed;
  };

  /// Returns whether the channels may have changed.
  bool begin_tick(std::uint64_t version, const Viewer& viewer, std::span<const Member> granted);
  void let_go(const Held& held);
  void take(std::vector<Channel*> channels);
  void write_state(bool snapshot, SectionCache& cache, TickWriter& out) const;

  std::uint64_t version_ = ~std::uint64_t{0};
  Viewer viewer_;
  std::vector<Member> granted_;
  // Set if it numbers the groups itself.
  std::optional<GroupNumbers> numbers_;
  std::vector<Held> held_;
  // Those of `held_`, in order.
  std::vector<Serial> serials_;

  // Set in a tick in which the channels may have changed, to the serials before it.
  std::optional<std::vector<Serial>> before_;
  std::vector<GroupId> dropped_;
  std::vector<GroupId> closed_;
  std::vector<Farewell> farewells_;
};

}  // namespace tickwire::detail
