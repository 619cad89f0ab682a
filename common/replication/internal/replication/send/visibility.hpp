#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <vector>

#include "replication/send/interest.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// What a room has set up, besides the audiences of its entities.
struct VisibilityRules {
  std::optional<Grid> grid;
  /// The tags of the relations that lead from a child to its parent.
  std::vector<Key> follows;
};

/// Who may see an entity, and where it is.
struct Exposure {
  /// It has no cell.
  GroupKey key;
  /// Nothing if it is in sight from anywhere.
  std::optional<Point> position;
  /// The entity whose position that is: itself or an ancestor.
  EntityId anchor;
  /// It is a prefab, and goes to the viewers of its heirs as well as to this audience.
  bool follows_heirs = false;
};

/// Reads that from a registry as it is now. It keeps no state, and knows nothing of clients.
class Visibility {
 public:
  /// What a child takes from its parent, of the ancestors that were looked at. It saves walking a
  /// long chain again and again, and holds only while the registry stays as it is.
  using Ancestors = boost::unordered_flat_map<EntityId, Exposure, std::hash<EntityId>>;

  /// `schema` is of the client form. Without a grid, no entity has a position.
  Visibility(const Registry& registry, const LocalSchema& schema, const VisibilityRules& rules);

  /// From where a viewpoint looks. Nothing if the entity is dead, or has no position.
  std::optional<Point> position(EntityId id) const;
  /// These are of a living entity.
  Exposure exposure(EntityId id, Ancestors* known = nullptr) const;
  /// The one that it follows, or the null id.
  EntityId parent(EntityId id) const;

 private:
  struct PositionType {
    const ComponentType* type;
    const WireType* wire;
    Encoder encoder;
  };

  /// As if it were no prefab.
  Exposure follow(EntityId id, Ancestors* known) const;
  /// `above` is null for an entity without a parent.
  GroupKey audience(ConstEntity entity, const GroupKey* above) const;
  std::optional<Point> own_position(EntityId id) const;
  bool is_prefab(EntityId id) const;

  const Registry& registry_;
  LocalSchema schema_;
  std::vector<Key> follows_;
  std::vector<PositionType> position_types_;
  // If so, a prefab goes wherever one of its instances may.
  bool instances_need_prefabs_;
};

}  // namespace tickwire::detail
