#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <map>
#include <vector>

#include "replication/send/interest.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// For each prefab that has an audience: who else needs it, in order to see one of its heirs.
///
/// Each heir asks its parent for the members of its own Audience and Owner, and for those that its
/// own heirs ask for. The parent counts the requests, so that the birth of one instance costs the
/// same however many there are.
class HeirViewers {
 public:
  explicit HeirViewers(const Registry& registry) : registry_(registry) {}

  /// Call it for an entity, dead or alive, whose parent, audience or owner may have changed. It
  /// appends the prefabs whose viewers that changes, for which it must then be called too.
  void refresh(EntityId id, std::vector<EntityId>& changed);
  void add_to(GroupKey& key, EntityId prefab) const;

 private:
  struct Request {
    EntityId parent;
    GroupKey members;

    friend bool operator==(const Request&, const Request&) = default;
  };
  template <class Value>
  using ByEntity = boost::unordered_flat_map<EntityId, Value, std::hash<EntityId>>;

  Request request_of(EntityId id) const;

  const Registry& registry_;
  // Neither has empty entries.
  ByEntity<Request> requests_;
  ByEntity<std::map<Member, std::size_t>> counts_;
};

}  // namespace tickwire::detail
