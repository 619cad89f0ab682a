// The replicated state of entities that the same clients receive, in wire terms.
//
// The server and every client that receives a group hold equal copies of it, down to slots and
// steps. Components are in tables; the rarer uids, tags and relations are kept by slot.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "replication/state/table_set.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

using GroupId = std::uint32_t;

/// Even groups hold entities. Odd ones hold the owner-only components of entities in even ones.
enum class Layer : std::uint8_t { main, owner };

constexpr Layer layer_of(GroupId id) { return static_cast<Layer>(id & 1U); }

/// What a node of a std::map takes besides its value.
inline constexpr std::size_t tree_node_bytes = 48;

class Group {
 public:
  /// What an entity has besides components. Values are plain messages.
  struct Extras {
    Key uid;
    std::map<Part, std::string> parts;
  };

  Group(GroupId id, WireSchema schema) : id_(id), schema_(std::move(schema)) {}
  /// A copy under another number.
  Group(GroupId id, const Group& like) : Group(like) { id_ = id; }

  GroupId id() const { return id_; }
  const WireSchema& schema() const { return schema_; }
  std::size_t size() const { return size_; }
  /// About how many bytes its snapshot takes.
  std::size_t weight() const;
  /// The same for one entity, and for one part, which need not be there.
  std::size_t weight_of(Slot slot) const;
  std::size_t weight_of(Slot slot, const Part& part) const;
  /// About how many bytes of memory it holds.
  std::size_t footprint() const;
  /// How much of that it took, since the last call, for tables and for arrays that reach as far as
  /// some slot.
  std::size_t take_growth() { return std::exchange(growth_, 0); }
  /// The entity in each slot; null in a free one.
  std::span<const EntityId> ids() const { return ids_; }
  /// The slots that are not free, among the `count` from `first` on.
  std::vector<Slot> occupied(Slot first = 0, Slot count = Table::no_slot) const;
  /// Add and remove rows only through the group.
  TableSet& tables() { return tables_; }
  const TableSet& tables() const { return tables_; }
  Table* find_table(const Part& part) { return tables_.find(part); }
  const Table* find_table(const Part& part) const { return tables_.find(part); }
  bool has_marks() const;
  /// Drops empty tables, and sorts the rest. Packed columns count tables as they are after this.
  void prune() { tables_.prune(); }

  /// Puts an entity without parts in a free slot.
  void enter(Slot slot, EntityId id, Key uid);
  /// Puts a copy of another group's entity in a free slot, with its steps or with steps of 0.
  void enter_copy(Slot slot, const Group& from, Slot from_slot, bool with_steps);
  /// Frees a slot, with all its parts.
  void leave(Slot slot);

  /// Sets a component. Returns whether that changed it, in which case its steps are now 0.
  bool set_row(Slot slot, const Part& part, const std::int64_t* lanes, std::string_view rest);
  /// Sets any part from its plain value, likewise. Throws if a component's value is malformed.
  bool set(Slot slot, const Part& part, std::string_view value);
  /// Returns whether the part was there.
  bool remove(Slot slot, const Part& part);

  bool has(Slot slot, const Part& part) const;
  /// Of a part that is there: a component's rest, or the value of any other.
  std::string_view kept_bytes(Slot slot, const Part& part) const;
  /// Appends the plain value of a part that is there.
  void append_value(Slot slot, const Part& part, std::string& out) const;
  void append_value(Slot slot, const Table& table, std::string& out) const;
  /// Null if the entity has none.
  const Extras* extras(Slot slot) const;
  /// Calls `visit(part)` for each of an entity's parts, in order.
  template <class Visit>
  void for_each_part(Slot slot, const Visit& visit) const {
    tables_.each_at(slot, [&](const Table& table) { visit(table.part()); });
    if (const Extras* found = extras(slot)) {
      for (const auto& entry : found->parts) visit(entry.first);
    }
  }
  /// The same with their values.
  std::vector<PartValue> parts(Slot slot) const;

  /// Costs in proportion to what changed since the last call.
  std::uint32_t checksum() const;

 private:
  GroupId id_;
  WireSchema schema_;
  std::size_t size_ = 0;
  std::vector<EntityId> ids_;
  TableSet tables_;
  boost::unordered_flat_map<Slot, Extras> extras_;
  std::size_t extras_weight_ = 0;
  std::size_t growth_ = 0;
  // The hashes of all that is not in a table.
  std::uint64_t hash_sum_ = 0;
};

}  // namespace tickwire::detail
