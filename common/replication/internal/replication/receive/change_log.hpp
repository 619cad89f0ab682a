#pragma once

#include <algorithm>
#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replication/state/input_level.hpp"
#include "replication/state/part.hpp"
#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// The net difference that one tick made to a WireMirror, and what else came with the tick. The new
/// values are in the mirror.
struct ChangeLog {
  struct Removed {
    EntityId id;
    /// Or else out of view.
    bool destroyed;
  };
  /// A part that was added, changed or taken away on an entity that stayed.
  struct Change {
    EntityId id;
    Part part;
    bool present;
  };
  /// `count` entities from `column_ids[first]` on, whose component changed only in its lanes.
  /// Those are in `column_lanes` from `first_lane` on, row by row.
  struct Column {
    Part part;
    std::uint32_t group;
    std::size_t first;
    std::size_t count;
    std::size_t first_lane;
  };
  /// An entity to which anything but a column happened in this group, whether or not that shows.
  struct Touch {
    EntityId id;
    std::uint32_t group;
    bool destroyed;
  };
  struct Event {
    std::uint32_t type;
    std::string value;
    /// How many ticks before the log's own it was sent.
    std::uint32_t age = 0;
  };
  struct Rejection {
    std::uint64_t sequence;
    std::string reason;
  };

  std::uint64_t tick = 0;
  /// How many ticks a delta covers. A snapshot has 1.
  std::uint32_t stride = 1;
  bool snapshot = false;
  /// Of a snapshot: the reader sees the whole world.
  bool complete = false;

  /// Both in id order.
  std::vector<Removed> removed;
  std::vector<EntityId> created;
  std::vector<Change> changes;
  std::vector<Column> columns;
  std::vector<EntityId> column_ids;
  std::vector<std::int64_t, boost::noinit_adaptor<std::allocator<std::int64_t>>> column_lanes;
  /// In no order, and with repeats. A snapshot has none.
  std::vector<Touch> touched;
  /// In order. See Tick.far_groups.
  std::vector<std::uint32_t> far_groups;
  /// What packed columns and compact parts took on the wire: by type, and then without one.
  std::vector<std::uint64_t> part_bits;

  std::vector<Event> events;
  std::optional<std::uint64_t> acked;
  std::vector<Rejection> rejected;
  std::optional<EntityId> me;
  InputLevel inputs;

  /// Set if a checksum disagreed: the mirror is wrong until the next snapshot.
  std::optional<std::string> desync;

  bool is_far(std::uint32_t group) const { return std::ranges::binary_search(far_groups, group); }

  /// About how many bytes its changes hold.
  std::size_t footprint() const {
    std::size_t bytes = removed.capacity() * sizeof(Removed) + changes.capacity() * sizeof(Change) +
                        columns.capacity() * sizeof(Column) + touched.capacity() * sizeof(Touch) +
                        (created.capacity() + column_ids.capacity() + column_lanes.capacity()) * 8;
    for (const Change& change : changes) bytes += key_footprint(change.part.key);
    for (const Column& column : columns) bytes += key_footprint(column.part.key);
    return bytes;
  }

  /// Keeps the memory, so that a steady tick allocates nothing.
  void clear() {
    snapshot = complete = false;
    stride = 1;
    far_groups.clear();
    removed.clear();
    created.clear();
    changes.clear();
    columns.clear();
    column_ids.clear();
    column_lanes.clear();
    touched.clear();
    std::ranges::fill(part_bits, 0);
    events.clear();
    acked.reset();
    rejected.clear();
    me.reset();
    inputs = {};
    desync.reset();
  }
};

}  // namespace tickwire::detail
