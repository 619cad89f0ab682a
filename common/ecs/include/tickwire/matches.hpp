#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickwire/detail/visit.hpp"
#include "tickwire/entity.hpp"
#include "tickwire/query.hpp"

namespace tickwire {
namespace detail {

/// The first `limit` matches, in order of index.
std::vector<EntityId> select(const Core& core, const Query& query, std::size_t limit);
bool selects(const Core& core, const Query& query, EntityId id);

}  // namespace detail

/// A query on one registry. It is live: every call answers from the registry as it is then.
template <class Handle>
class Matches {
 public:
  Matches(detail::Core& core, Query query) : core_(&core), query_(std::move(query)) {}

  /// The matches, in order of index. The list is a copy, so later changes do not affect it.
  std::vector<Handle> entities() const {
    std::vector<Handle> handles;
    for (const EntityId id : detail::select(*core_, query_, all)) handles.emplace_back(*core_, id);
    return handles;
  }
  std::size_t count() const { return detail::select(*core_, query_, all).size(); }
  bool empty() const { return !first(); }
  /// The match with the lowest index.
  std::optional<Handle> first() const {
    const std::vector<EntityId> ids = detail::select(*core_, query_, 1);
    if (ids.empty()) return std::nullopt;
    return Handle(*core_, ids.front());
  }
  /// Whether this entity is alive and matches.
  bool contains(EntityId id) const { return detail::selects(*core_, query_, id); }
  /// Like `Registry::each`, for the matches only.
  template <class Fn>
  void each(Fn&& fn) const {
    detail::visit_each<std::is_same_v<Handle, Entity>>({core_, &query_}, fn);
  }

 private:
  static constexpr std::size_t all = ~std::size_t{0};

  detail::Core* core_;
  Query query_;
};

}  // namespace tickwire
