#pragma once

#include <cstdint>
#include <span>

#include "tickwire/detail/pool.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/key.hpp"

namespace tickwire::detail {

/// What may have changed in one pool.
struct PoolChanges {
  Pool* pool;
  /// Any value may have been written. `written` is then empty.
  bool all_written;
  /// Indices of entities that are in the pool now, each once. Additions count as writes.
  std::span<const std::uint32_t> written;
  /// Who gained and lost the component, by being destroyed too. An id can repeat, be in both lists
  /// or be dead: the pool tells how it ended.
  std::span<const EntityId> added;
  std::span<const EntityId> removed;
};

/// A tag that was added or removed.
struct TagChange {
  EntityId entity;
  const Key& tag;
};

/// A relation that was added or removed.
struct RelationChange {
  EntityId origin;
  const Key& tag;
  EntityId target;
};

/// A link that was added, removed or perhaps written.
struct LinkChange {
  EntityId origin;
  const ComponentType& type;
  const Key& name;
  EntityId target;
};

/// Where to look for changes. Tags, relations and links can repeat, and include those that went
/// with a destroyed entity at either end. All of it lasts until the next `take_changes`.
struct Changes {
  std::span<const PoolChanges> pools;
  std::span<const TagChange> tags;
  std::span<const RelationChange> relations;
  std::span<const LinkChange> links;
};

}  // namespace tickwire::detail
