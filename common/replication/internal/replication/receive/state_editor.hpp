// Makes the changes of a tick to a WireState, and works out their net difference.
//
// An entity that departs, or whose group is dropped or replaced by a snapshot, is first only set
// aside. If it enters again within the tick, the two versions are compared, so a move between
// groups reports nothing and a snapshot reports only what really changed.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "replication/codec/column_codec.hpp"
#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// A mirror refuses an entity index or a slot from here up.
inline constexpr std::uint32_t max_mirrored_entities = std::uint32_t{1} << 26U;

/// Throws an Error that names the entity and the group, and ends with `problem`.
[[noreturn]] void refuse_entity(EntityId id, const Group& group, const char* problem);

/// Any call throws if the change does not fit the state or the memory limit.
class StateEditor {
 public:
  StateEditor(WireSchema schema, MemoryLimit limit);

  const WireState& state() const { return state_; }
  const ChangeLog& log() const { return log_; }
  ChangeLog& log() { return log_; }
  /// A reader that takes its numbers from the state can do without the log's columns.
  void log_columns(bool wanted) { logs_columns_ = wanted; }

  /// A snapshot sets every group aside.
  void begin_tick(std::uint64_t tick, bool snapshot, bool complete);
  void drop_group(GroupId id);
  void end_tick();

  /// Finds or makes it. The calls that follow take such a group.
  Group& group(GroupId id);
  /// The slot of an entity that must be in `group`, because it `does` something there.
  Slot slot_of(const Group& group, EntityId id, const char* does) const;

  void destroy(Group& group, Slot slot);
  void depart(Group& group, EntityId id);
  /// Takes an entity, as it is, from another group or from among those that are set aside.
  void move(Group& group, Slot slot, EntityId id);
  /// Between these two, put the entity's parts in `group` and call `note_stored` for each.
  void begin_entering(Group& group, Slot slot, EntityId id, Key uid);
  void end_entering(Group& group, Slot slot);

  /// A part has been put in `group`, with so many bytes besides its lanes.
  void note_stored(Group& group, const Part& part, std::size_t bytes);
  /// A part of an entity that is not entering has been added, changed or removed.
  void note_change(const Group& group, Slot slot, const Part& part, bool before, bool after);
  /// Counts towards ChangeLog::part_bits.
  void note_bits(const Part& part, std::size_t bits);
  void apply_columns(Group& group, BitReader& in, Turns turns);
  void check(const Group& group, std::uint32_t checksum);

 private:
  using Location = WireState::Location;
  using PartOf = std::pair<EntityId, Part>;

  void require_free(const Group& group, Slot slot, EntityId id) const;
  void touch(EntityId id, const Group& group, bool destroyed = false);
  void log_block(const Group& group, const Table& table, std::span<const Slot> slots,
                 std::span<std::int64_t* const> rows);
  void log_difference(EntityId id, const std::vector<PartValue>& before,
                      const std::vector<PartValue>& after);
  void log_part(EntityId id, const Part& part, bool before, bool after);
  void forget(Location location, bool destroyed);
  void log_relations();
  void charge(std::size_t most_bytes) {
    meter_.charge(most_bytes, [this] { return footprint(); });
  }
  std::size_t footprint() const;

  WireState state_;
  MemoryMeter meter_;
  ChangeLog log_;
  bool logs_columns_ = true;
  ColumnReader columns_;

  // Within a tick: the groups that were named, the groups that were set aside whole, and by layer
  // the single entities that were.
  std::vector<GroupId> named_;
  std::vector<std::map<GroupId, Group>::node_type> retired_;
  std::vector<Group> limbo_;
  // Every part with a target, by that target.
  std::map<EntityId, std::set<PartOf>> incoming_;
  // Within a tick: the parts with a target that changed, and whether each was there before.
  std::map<PartOf, bool> changed_relations_;
};

}  // namespace tickwire::detail
