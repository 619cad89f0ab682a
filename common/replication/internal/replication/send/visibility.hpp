#pragma once

#include <optional>
#include <vector>

#include "replication/send/interest.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// Who may see an entity, and where it is.
struct Exposure {
  /// It has no cell.
  GroupKey key;
  /// Nothing if it is in sight from anywhere.
  std::optional<Point> position;
  /// It is a prefab, and goes to the viewers of its heirs as well as to this audience.
  bool follows_heirs = false;
};

/// Reads that from a registry as it is now. It keeps no state, and knows nothing of clients.
class Visibility {
 public:
  /// `schema` is of the client form. Without a grid, no entity has a position.
  Visibility(const Registry& registry, const LocalSchema& schema, bool has_grid);

  /// As clients see it. Nothing if the entity is dead, or has no position of its own.
  std::optional<Point> position(EntityId id) const;
  /// Of a living entity.
  Exposure exposure(EntityId id) const;

 private:
  struct PositionType {
    const ComponentType* type;
    const WireType* wire;
    Encoder encoder;
  };

  const Registry& registry_;
  LocalSchema schema_;
  std::vector<PositionType> position_types_;
  // If so, a prefab goes wherever one of its instances may.
  bool instances_need_prefabs_;
};

}  // namespace tickwire::detail
