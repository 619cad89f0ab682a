#pragma once

// A query bound to a registry. It lists candidates from its most selective term and tests each of
// them, so its cost follows that term and not the world. It never changes the registry.

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "query/query_node.hpp"
#include "storage/storage.hpp"

namespace tickwire::detail {

class Matcher {
 public:
  /// The estimate of a query that only a scan of all entities can answer.
  static constexpr std::size_t everything = ~std::size_t{0};

  Matcher(const Storage& storage, Query query);

  /// Call it after a structural change.
  void refresh() { bind(root_); }
  bool matches(std::uint32_t index) { return matches(root_, index); }
  /// Roughly how many candidates there are.
  std::size_t estimate() const { return estimate(root_); }
  /// Living entities that include every match, each once, in order of index.
  std::vector<std::uint32_t> candidates();

 private:
  using IndexSet = boost::unordered_flat_set<std::uint32_t>;

  struct Term {
    QueryNode::Kind kind = QueryNode::Kind::all;
    const QueryNode* node = nullptr;
    /// Null for the default, which is `is_a` to any depth.
    const QueryNode* scope = nullptr;
    std::vector<Term> children;
    const Pool* pool = nullptr;
    const EdgeLabel* label = nullptr;
    /// The relations to traverse that have any edges.
    std::vector<const EdgeLabel*> paths;
    std::size_t depth = 0;
    /// The answers of the query on the other end.
    boost::unordered_flat_map<std::uint32_t, bool> ends;
    /// All that match by traversal. It is worked out once a walk proves long.
    std::optional<IndexSet> reach;
  };

  static Term build(const Query& query, const QueryNode* scope);
  void bind(Term& term) const;
  bool matches(Term& term, std::uint32_t index);
  bool holds(Term& term, std::uint32_t index);
  bool reaches(Term& term, std::uint32_t index);
  const IndexSet& reach(Term& term);
  std::size_t estimate(const Term& term) const;
  std::size_t estimate_holders(const Term& term) const;
  void append_candidates(Term& term, std::vector<std::uint32_t>& out);
  void append_holders(Term& term, std::vector<std::uint32_t>& out);

  const Storage& storage_;
  Query query_;
  Term root_;
};

}  // namespace tickwire::detail
