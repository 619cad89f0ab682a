#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <utility>

#include "tickwire/detail/core.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/key.hpp"

namespace tickwire {
namespace detail {
struct QueryNode;
struct Terms;
}  // namespace detail

/// A condition on entities. It is an immutable value that belongs to no registry: each call below
/// returns a new query. What an entity inherits counts, unless `own` or `traverse` says otherwise.
/// Nesting more than 100 levels deep throws.
class Query {
 public:
  /// Matches every entity. The global entity matches only queries that require something of it.
  Query() = default;

  /// Also requires every one of the components and queries.
  template <class... Components, std::same_as<Query>... Queries>
  [[nodiscard]] Query all_of(const Queries&... queries) const;
  /// Also requires at least one of them.
  template <class... Components, std::same_as<Query>... Queries>
  [[nodiscard]] Query any_of(const Queries&... queries) const;
  /// Also requires that none of them holds.
  template <class... Components, std::same_as<Query>... Queries>
  [[nodiscard]] Query none_of(const Queries&... queries) const;

  /// The same, for lists made at run time. `any_of` an empty list matches nothing.
  [[nodiscard]] Query all_of(std::span<const Query> queries) const;
  [[nodiscard]] Query any_of(std::span<const Query> queries) const;
  [[nodiscard]] Query none_of(std::span<const Query> queries) const;

  /// Makes the terms so far count only what an entity holds itself.
  [[nodiscard]] Query own() const;
  /// Makes the terms so far count what is held up to `depth` steps away along these relations, in
  /// place of `is_a`. A term keeps its first `own` or `traverse`, and a relation's end has its own.
  [[nodiscard]] Query traverse(std::initializer_list<Key> relations,
                               std::size_t depth = (std::numeric_limits<std::size_t>::max)()) const;

 private:
  friend struct detail::Terms;
  std::shared_ptr<const detail::QueryNode> node_;
};

/// What a query asks of a relation's other end: an entity, a query, or by default nothing.
class OtherEnd {
 public:
  OtherEnd() = default;
  template <std::convertible_to<EntityId> Id>
  OtherEnd(const Id& entity) : entity_(entity), is_entity_(true) {}
  OtherEnd(Query query) : query_(std::move(query)) {}

 private:
  friend struct detail::Terms;
  EntityId entity_;
  bool is_entity_ = false;
  Query query_;
};

namespace detail {

/// Makes and opens queries. A null `type` means a relation, and any other a link.
struct Terms {
  static Query component(const ComponentType& type, const Key& name);
  static Query edge(const ComponentType* type, const Key& key, const OtherEnd& end, bool reversed);
  static Query wrap(QueryNode node);
  static const QueryNode* node(const Query& query) { return query.node_.get(); }
};

}  // namespace detail

/// Matches entities with this component.
template <class T>
Query has(const Key& name = {}) {
  return detail::Terms::component(detail::checked_type<T>(), name);
}
/// Matches entities with this tag.
Query has_tag(const Key& tag);
/// Matches the origins of relations with this tag and such a target.
Query related_to(const Key& tag, const OtherEnd& target = {});
/// Matches the targets of relations with this tag and such an origin.
Query related_from(const Key& tag, const OtherEnd& origin = {});
/// Matches the origins of links that carry this component to such a target.
template <class T>
Query linked_to(const OtherEnd& target = {}, const Key& name = {}) {
  return detail::Terms::edge(&detail::checked_type<T>(), name, target, false);
}
/// Matches the targets of links that carry this component from such an origin.
template <class T>
Query linked_from(const OtherEnd& origin = {}, const Key& name = {}) {
  return detail::Terms::edge(&detail::checked_type<T>(), name, origin, true);
}

/// Each starts a query: `all_of<Body>(has_tag("fish")).none_of<Dead>()`.
template <class... Components, std::same_as<Query>... Queries>
Query all_of(const Queries&... queries) {
  return Query().all_of<Components...>(queries...);
}
template <class... Components, std::same_as<Query>... Queries>
Query any_of(const Queries&... queries) {
  return Query().any_of<Components...>(queries...);
}
template <class... Components, std::same_as<Query>... Queries>
Query none_of(const Queries&... queries) {
  return Query().none_of<Components...>(queries...);
}

template <class... Components, std::same_as<Query>... Queries>
Query Query::all_of(const Queries&... queries) const {
  const std::initializer_list<Query> terms{has<Components>()..., queries...};
  return all_of(std::span<const Query>(terms));
}
template <class... Components, std::same_as<Query>... Queries>
Query Query::any_of(const Queries&... queries) const {
  const std::initializer_list<Query> terms{has<Components>()..., queries...};
  return any_of(std::span<const Query>(terms));
}
template <class... Components, std::same_as<Query>... Queries>
Query Query::none_of(const Queries&... queries) const {
  const std::initializer_list<Query> terms{has<Components>()..., queries...};
  return none_of(std::span<const Query>(terms));
}

}  // namespace tickwire
