#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "replication/send/channel.hpp"
#include "replication/send/tick_writer.hpp"
#include "tickwire/encoding.hpp"

namespace tickwire::detail {

/// Snapshots of channels, encoded once for all the clients that need them in one tick.
class SnapshotCache {
 public:
  /// Large snapshots are encoded through `executor`.
  SnapshotCache(Channels& channels, Executor executor)
      : channels_(channels), executor_(std::move(executor)) {}

  void add(std::span<Channel* const> channels, TickWriter& out);
  /// Call it when the channels have changed.
  void clear() { large_.clear(); }

 private:
  Channels& channels_;
  Executor executor_;
  SectionWriter writer_;
  std::map<std::vector<const Group*>, Sections> large_;
};

/// The groups that one viewer receives, and how they differ from the tick before.
class Subscription {
 public:
  /// Call it once after each update of the channels.
  void update(const Channels& channels, const Viewer& viewer);

  /// All in the order of their numbers.
  std::vector<const Group*> groups() const;
  std::span<const GroupId> dropped() const { return dropped_; }
  std::span<const GroupId> added() const { return added_; }
  /// Groups that are no longer received because they were emptied, which a client knows itself.
  std::span<const GroupId> closed() const { return closed_; }

  void write_delta(Encoding encoding, SnapshotCache& snapshots, TickWriter& out) const;
  void write_snapshot(SnapshotCache& snapshots, TickWriter& out) const;

 private:
  struct Held {
    GroupId id;
    std::uint64_t serial;
  };

  Viewer viewer_;
  std::uint64_t version_ = ~std::uint64_t{0};
  std::vector<Channel*> channels_;
  // The same channels, in a form that outlasts them.
  std::vector<Held> held_;
  std::vector<GroupId> dropped_;
  std::vector<GroupId> added_;
  std::vector<GroupId> closed_;
  // Those of the added channels that need a snapshot, since they had entities before this tick.
  std::vector<Channel*> joined_;
};

}  // namespace tickwire::detail
