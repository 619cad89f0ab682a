#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "tickwire/entity_id.hpp"

namespace tickwire::test {

/// A registry done the slow and obvious way. Components, tags and relations are small numbers.
struct NaiveModel {
  static constexpr int inherits = 0;
  static constexpr int cascades = 1;

  /// By entity and kind.
  using Values = std::map<std::pair<EntityId, int>, int>;

  std::set<EntityId> alive;
  Values values;
  std::set<std::pair<EntityId, int>> tags;
  /// Origin, kind and target.
  std::set<std::tuple<EntityId, int, EntityId>> relations;
  std::map<std::pair<EntityId, EntityId>, int> links;

  std::vector<EntityId> targets(EntityId id, int kind) const {
    std::vector<EntityId> found;
    for (auto at = relations.lower_bound({id, kind, EntityId()});
         at != relations.end() && std::get<0>(*at) == id && std::get<1>(*at) == kind; ++at) {
      found.push_back(std::get<2>(*at));
    }
    return found;
  }

  /// Whether `holds` is true of the entity or of an ancestor, nearest first.
  template <class Fn>
  bool in_chain(EntityId id, Fn holds) const {
    if (holds(id)) return true;
    const std::vector<EntityId> parent = targets(id, inherits);
    return !parent.empty() && in_chain(parent.front(), holds);
  }

  std::optional<int> value(EntityId id, int kind) const {
    std::optional<int> found;
    in_chain(id, [&](EntityId each) {
      if (const auto at = values.find({each, kind}); at != values.end()) found = at->second;
      return found.has_value();
    });
    return found;
  }

  bool has_tag(EntityId id, int tag) const {
    return in_chain(id, [&](EntityId each) { return tags.contains({each, tag}); });
  }

  void destroy(EntityId id) {
    if (alive.erase(id) == 0) return;
    std::vector<EntityId> children;
    for (const auto& [origin, kind, target] : relations) {
      if (kind == cascades && target == id) children.push_back(origin);
    }
    values.erase(values.lower_bound({id, 0}), values.lower_bound({id, 99}));
    tags.erase(tags.lower_bound({id, 0}), tags.lower_bound({id, 99}));
    std::erase_if(relations, [&](auto& r) { return std::get<0>(r) == id || std::get<2>(r) == id; });
    std::erase_if(links,
                  [&](auto& link) { return link.first.first == id || link.first.second == id; });
    for (const EntityId child : children) destroy(child);
  }
};

}  // namespace tickwire::test
