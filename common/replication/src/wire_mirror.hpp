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

#include "change_log.hpp"
#include "column_codec.hpp"
#include "wire_state.hpp"

namespace tickwire::v1 {
class Entity;
class Section;
class Tick;
}  // namespace tickwire::v1

namespace tickwire::detail {

/// A mirror refuses an entity index or a slot from here up.
inline constexpr std::uint32_t max_mirrored_entities = std::uint32_t{1} << 26U;

/// Adds to `log` what `piece` has besides state: events, acknowledgements and `me`.
void read_tick_extras(const v1::Tick& piece, const WireSchema& schema, ChangeLog& log);

/// What a piece of `bytes` counts for towards MemoryLimit::tick_bytes.
std::size_t piece_weight(const v1::Tick& piece, std::size_t bytes);

class WireMirror {
 public:
  explicit WireMirror(WireSchema schema, MemoryLimit limit = {})
      : state_(std::move(schema), limit), meter_(limit, "the mirror") {}

  /// Takes the next piece of a tick. Once it has the last, it applies them all and returns true.
  /// Throws if they are malformed or do not fit the state or the memory limit; the mirror is then
  /// of no further use.
  bool receive(const v1::Tick& piece);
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
  using Place = WireState::Place;
  using PartOf = std::pair<EntityId, Part>;

  void begin_tick(const v1::Tick& first);
  void apply_piece(const v1::Tick& piece);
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
  void forget(Place place, bool destroyed);
  void end_tick();
  void log_relations();
  void charge(std::size_t most_bytes) {
    meter_.charge(most_bytes, [this] { return footprint(); });
  }
  void charge_part(Group& group, const Part& part, std::size_t value_bytes);
  std::size_t footprint() const;

  WireState state_;
  MemoryMeter meter_;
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
