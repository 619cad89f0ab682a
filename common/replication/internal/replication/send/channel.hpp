// A channel is a group as a sender keeps it: with its key, this tick's changes and their bytes.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <queue>
#include <vector>

#include "replication/codec/section_writer.hpp"
#include "replication/send/change_stamps.hpp"
#include "replication/send/interest.hpp"

namespace tickwire::detail {

class Channels;
struct Channel;

/// By type number: whether a component is between two of its samples, so that clients keep its old
/// value. It can be empty if none is.
using Resting = std::vector<bool>;

inline bool is_resting(const Resting& resting, const Table& table) {
  return table.part().type < resting.size() && resting[table.part().type];
}

/// A group that changes sends a checksum once in this many ticks, unless a room has another number.
inline constexpr std::uint32_t default_checksum_interval = 64;

/// Hands out the lowest free number, which keeps slots dense and group numbers short.
class NumberPool {
 public:
  std::uint32_t take() {
    if (free_.empty()) return next_++;
    const std::uint32_t number = free_.top();
    free_.pop();
    return number;
  }
  void give_back(std::uint32_t number) { free_.push(number); }

 private:
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
  std::uint32_t next_ = 0;
};

/// The same for the numbers of groups, whose parity is their layer.
class GroupNumbers {
 public:
  GroupId take(Layer layer) {
    const auto parity = static_cast<GroupId>(layer);
    return 2 * pools_[parity].take() + parity;
  }
  void give_back(GroupId number) { pools_[number % 2].give_back(number / 2); }

 private:
  std::array<NumberPool, 2> pools_;
};

/// Tells a channel from all others, also from those that had its number before it.
using Serial = std::uint64_t;

using Serials = boost::container::small_vector<Serial, 4>;

/// How some readers learn which entities a channel has.
struct Turnover {
  Format format;
  /// These readers had those channels a tick ago, so the entities from there only move.
  Serials origins;
  /// Those of the entities that depart whose end these readers have seen, by slot and in order.
  std::vector<Slot> dead;
  /// Who leaves, moves in and enters.
  Sections entities;
  /// What has changed in the entities that moved, and any checksum.
  Sections values;
};

/// The turnovers that readers have asked for in this tick.
struct Turnovers {
  /// The channels that had any of the arriving entities a tick ago, in order.
  std::optional<std::vector<Serial>> origins;
  std::list<Turnover> made;
};

/// What turns a channel into another with the same entities in the same slots. It is compact.
struct Succession {
  const Channel* successor;
  /// Set if only their steps differ.
  std::optional<int> shift;
  Sections edits;
};

struct Channel {
  /// When its slots have changed, for its baselines.
  struct History {
    /// It counts the channel's deltas.
    ChangeStamps::Version version = 0;
    /// Of all but the values of components.
    ChangeStamps shapes;
    /// By type number.
    std::vector<ChangeStamps> values;
  };
  /// Where a copy of an entity has its original.
  struct Source {
    const Group* group = nullptr;
    Slot slot = 0;
  };
  /// Rows of the table at a position in the group. They end at this place in `changed_ids`.
  struct Rows {
    std::size_t table;
    std::size_t end;
  };

  Group group;
  GroupKey key;
  Channels* owner = nullptr;
  Serial serial = 0;
  /// Absent if its entities bring their slots with them.
  std::optional<NumberPool> slots = NumberPool();
  /// In an excerpt, by slot.
  std::vector<Source> sources;
  /// Kept from when it first has a baseline.
  std::optional<History> history;
  /// Its values are sampled as those of a far cell are.
  bool is_far = false;

  /// Opened in this tick, so that its delta is also its snapshot.
  bool is_new = true;
  /// In Channels::active().
  bool active = false;
  /// Changed since its last checksum was sent.
  bool unchecked = false;
  /// It has marked rows that wait for their next sample.
  bool awaits_sample = false;
  /// It closes at the next tick, even if it has entities.
  bool abandoned = false;

  // What happened in this tick.
  std::vector<Occupant> destroyed;
  /// In an excerpt of a room: for each of those, the key of the channel that had the original.
  std::vector<const GroupKey*> destroyed_from;
  std::vector<Occupant> departed;
  std::vector<Slot> entered;
  std::vector<PartChange> changed;
  /// Only if excerpts follow it: the other rows that changed.
  std::vector<Rows> changed_rows;
  std::vector<EntityId> changed_ids;

  /// Whether any entity has entered or left in this tick.
  bool has_turnover = false;
  /// The delta, but for its turnover.
  ByFormat<Sections> delta;
  /// For the readers that had the channel a tick ago, and for those that get it whole.
  Turnovers delta_turnovers;
  Turnovers whole_turnovers;
  std::list<Succession> successions;

  /// Starts to fetch what a reader looks at first.
  void fetch_delta(Format format) const {
    fetch_early(&is_far);
    fetch_early(&has_turnover);
    fetch_early(&delta[format], sizeof(Sections));
    fetch_early(&delta_turnovers);
  }
  /// Groups take turns, so that their checksums do not all fall in one tick. The turn depends on
  /// nothing that a reader may not know.
  bool checksum_due(std::uint64_t tick, std::uint32_t interval) const;
  /// These note in `changed` what they do. A component must be one that the entity lacks.
  void add_component(Slot slot, const Part& part, const std::int64_t* lanes, std::string_view rest);
  void set_extra(Slot slot, const Part& part, std::string_view value);
  void remove(Slot slot, const Part& part);
  /// Gives an entity the parts that it has in `original`. The components that both have keep their
  /// values, and are marked if `marks` is set.
  void match_parts(Slot slot, Source original, bool marks);
  /// An entity that has come from a neighbouring cell goes on as it was moving there, and keeps its
  /// resting values. After a longer jump, those would tell its new readers where it had been.
  void carry_over(Slot slot, Cell from_cell, Source from, const Resting& resting = {});
  /// Forgets the last tick and its bytes.
  void begin_tick();
};

}  // namespace tickwire::detail
