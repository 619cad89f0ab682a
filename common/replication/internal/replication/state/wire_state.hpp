#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replication/state/group.hpp"

namespace tickwire::detail {

/// All the groups that one reader has, seen entity by entity. It needs no game types.
class WireState {
 public:
  explicit WireState(WireSchema schema, MemoryLimit limit = {})
      : schema_(std::move(schema)), limit_(limit) {}
  WireState(WireState&&) = default;
  WireState& operator=(WireState&&) = default;

  const WireSchema& schema() const { return schema_; }
  /// That of its reader, which also holds for what is made from it.
  MemoryLimit limit() const { return limit_; }
  /// In the order of their numbers.
  std::vector<const Group*> groups() const;
  const Group* find_group(GroupId id) const;

  std::size_t size() const { return locations_[0].size(); }
  bool contains(EntityId id) const { return locations_[0].contains(id); }
  /// Whether parts with this target show. The global entity exists even while it is not sent.
  bool shows(EntityId target) const { return target == EntityId::global() || contains(target); }
  /// In id order.
  std::vector<EntityId> ids() const;
  /// Empty if it has none. The entity must be there.
  Key uid(EntityId id) const;
  /// The parts that show, in order: one with a target shows only while the target is here.
  std::vector<PartValue> parts(EntityId id) const;
  /// Whether the entity is here and holds the part, whether or not that shows.
  bool has(EntityId id, const Part& part) const;
  /// The plain value of a part, whether or not it shows.
  std::optional<std::string> value(EntityId id, const Part& part) const;

  /// The group and slot of an entity in one layer. The group is null if it is not there.
  std::pair<const Group*, Slot> locate(EntityId id, Layer layer) const;

 private:
  friend class StateEditor;

  struct Location {
    Group* group;
    Slot slot;
  };
  using Locations = boost::unordered_flat_map<EntityId, Location, std::hash<EntityId>>;

  Locations& locations(const Group& group) {
    return locations_[static_cast<int>(layer_of(group.id()))];
  }

  WireSchema schema_;
  MemoryLimit limit_;
  std::map<GroupId, Group> groups_;
  // By layer.
  std::array<Locations, 2> locations_;
};

}  // namespace tickwire::detail
