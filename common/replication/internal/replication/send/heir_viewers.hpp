#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <map>
#include <vector>

#include "replication/send/visibility.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// For each prefab that has an audience: who else needs it, in order to see one of its heirs.
///
/// Each heir asks its prefab for the members of its own audience, and for those that its
/// own heirs ask for. The prefab counts the requests, so that the birth of one instance costs the
/// same however many there are.
class HeirViewers {
 public:
  HeirViewers(const Registry& registry, const Visibility& visibility)
      : registry_(registry), visibility_(visibility) {}

  /// Call it for an entity, dead or alive, whose prefab, audience or owner may have changed. It
  /// appends the prefabs whose viewers that changes, for which it must then be called too.
  void refresh(EntityId id, Visibility::Ancestors& known, std::vector<EntityId>& changed);
  void add_to(GroupKey& key, EntityId prefab) const;

 private:
  struct Request {
    EntityId parent;
    GroupKey members;

    friend bool operator==(const Request&, const Request&) = default;
  };
  template <class Value>
  using ByEntity = boost::unordered_flat_map<EntityId, Value, std::hash<EntityId>>;

  Request request_of(EntityId id, Visibility::Ancestors& known) const;

  const Registry& registry_;
  const Visibility& visibility_;
  // Neither has empty entries.
  ByEntity<Request> requests_;
  ByEntity<std::map<Member, std::size_t>> counts_;
};

}  // namespace tickwire::detail
