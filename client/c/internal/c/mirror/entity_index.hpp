#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <vector>

#include "c/mirror/shown_tick.hpp"

namespace tickwire::detail {

/// What a WireState cannot look up: its entities in order, their uids, and who inherits from whom.
class EntityIndex {
 public:
  using Predicate = std::function<bool(EntityId)>;
  struct Heir {
    EntityId id;
    /// The nearest of its ancestors that owns the thing.
    EntityId holder;
  };

  /// Throws if two entities have one index or one uid.
  void follow(const ShownTick& tick);

  bool contains(EntityId id) const {
    return id && id.index() < ids_.size() && ids_[id.index()] == id;
  }
  /// In order of index. The global entity is among them while it holds something.
  std::vector<EntityId> ids() const;
  /// The null id if there is none.
  EntityId find(const Key& uid) const;

  /// The first for which `owns` holds, of the entity and its ancestors, or else the null id.
  EntityId holder(EntityId id, const Predicate& owns) const;
  /// Those that do not own the thing, and inherit it, in order of id.
  std::vector<Heir> heirs(const Predicate& owns) const;

 private:
  template <class Value>
  using ById = boost::unordered_flat_map<EntityId, Value, std::hash<EntityId>>;

  void add(const WireState& state, EntityId id);
  void remove(EntityId id);
  void note_edge(EntityId id, const Part& part, bool present);
  EntityId parent(EntityId id) const;

  // By index; null where there is none.
  std::vector<EntityId> ids_;
  ById<Key> uids_;
  boost::unordered_flat_map<Key, EntityId> by_uid_;
  ById<EntityId> parents_;
};

}  // namespace tickwire::detail
