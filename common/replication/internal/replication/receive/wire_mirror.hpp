// Applies ticks to a WireState, and works out the net difference that each one made.
//
// An entity that departs, or whose group is dropped or replaced by a snapshot, is first only set
// aside. If it enters again within the tick, the two versions are compared, so a move between
// groups reports nothing and a snapshot reports only what really changed.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "replication/codec/column_codec.hpp"
#include "replication/codec/tick_piece.hpp"
#include "replication/receive/change_log.hpp"
#include "replication/receive/tick_parser.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::v1 {
class Entity;
class Section;
}  // namespace tickwire::v1

namespace tickwire::detail {

/// A mirror refuses an entity index or a slot from here up.
inline constexpr std::uint32_t max_mirrored_entities = std::uint32_t{1} << 26U;

class WireMirror {
 public:
  explicit WireMirror(WireSchema schema, MemoryLimit limit = {})
      : state_(std::move(schema), limit), meter_(limit, "the mirror"), parser_(limit) {}

  /// Takes the next piece of a tick. Once it has the last, it applies them all and returns true.
  /// Throws if they are malformed or do not fit the state or the memory limit; the mirror is then
  /// of no further use.
  bool receive(const TickPiece& piece);
  /// Makes it hold exactly these groups, as a snapshot of `tick` would.
  void receive_snapshot(std::span<const Group* const> groups, std::uint64_t tick, bool complete);
  /// Forgets the pieces of a tick whose end will never come.
  void abandon_tick() {
    pieces_.clear();
    piece_bytes_ = 0;
  }

  /// Whether a snapshot has been applied.
  bool started() const { return started_; }
  std::uint64_t tick() const { return log_.tick; }
  const WireState& state() const { return state_; }
  /// What the last tick did.
  const ChangeLog& changes() const { return log_; }
  ChangeLog& changes() { return log_; }

 private:
  using Location = WireState::Location;
  using PartOf = std::pair<EntityId, Part>;

  void begin_tick(const v1::Tick& first);
  void apply_piece(std::string_view fields, bool first);
  void apply_section(const v1::Section& section);
  void set_aside(std::map<GroupId, Group>::iterator group);
  void destroy(Group& group, EntityId id);
  void depart(Group& group, EntityId id);
  void enter(Group& group, const v1::Entity& entity);
  void change(Group& group, const v1::Entity& entity);
  void log_block(const Group& group, const Table& table, std::span<const Slot> slots,
                 std::span<std::int64_t* const> rows);
  void log_difference(EntityId id, const std::vector<PartValue>& before,
                      const std::vector<PartValue>& after);
  void log_part(EntityId id, const Part& part, bool before, bool after);
  void forget(Location location, bool destroyed);
  void end_tick();
  void log_relations();
  void charge(std::size_t most_bytes) {
    meter_.charge(most_bytes, [this] { return footprint(); });
  }
  void charge_part(Group& group, const Part& part, std::size_t value_bytes);
  std::size_t footprint() const;

  WireState state_;
  MemoryMeter meter_;
  TickParser parser_;
  ChangeLog log_;
  bool started_ = false;
  std::vector<std::string> pieces_;
  std::size_t piece_bytes_ = 0;
  ColumnReader columns_;

  // Within a tick: the groups that sections named, the groups that were set aside whole, and by
  // layer the single entities that were.
  std::vector<GroupId> touched_;
  std::vector<std::map<GroupId, Group>::node_type> retired_;
  std::vector<Group> limbo_;
  // Every part with a target, by that target.
  std::map<EntityId, std::set<PartOf>> incoming_;
  // Within a tick: the parts with a target that changed, and whether each was there before.
  std::map<PartOf, bool> changed_relations_;
};

}  // namespace tickwire::detail
