#pragma once

#include <optional>
#include <vector>

#include "tickwire/query.hpp"

namespace tickwire::detail {

/// A node of a query's tree. A query without a node is `all` of nothing.
struct QueryNode {
  enum class Kind { all, any, none, scope, component, tag, to, from };

  Kind kind = Kind::all;
  /// The operands; for `to` and `from`, the query on the other end if there is one.
  std::vector<Query> children;
  /// Of a component or a link.
  const ComponentType* type = nullptr;
  Key key;
  /// The other end, if it is one entity.
  std::optional<EntityId> entity;
  /// What a scope traverses, and how far.
  std::vector<Key> relations;
  std::size_t depth = 0;
  int height = 1;
};

}  // namespace tickwire::detail
