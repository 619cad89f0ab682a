#include "replication/send/heir_viewers.hpp"

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

// An audience that an heir merely inherits is one that its prefab has too.
HeirViewers::Request HeirViewers::request_of(EntityId id, Visibility::Ancestors& known) const {
  Request request{Access::parent(registry_, id), {}};
  if (!request.parent) return {};
  const bool prefab_follows = static_cast<bool>(visibility_.parent(request.parent));
  if (!prefab_follows && !registry_.get(request.parent).has<Audience>()) return {};
  const ConstEntity heir = registry_.get(id);
  if (prefab_follows || heir.owns<Audience>() || visibility_.parent(id)) {
    request.members = visibility_.exposure(id, &known).key;
  } else if (heir.owns<Owner>()) {
    request.members.add(heir.get<Owner>());
  }
  add_to(request.members, id);
  if (request.members.audience.empty()) return {};
  return request;
}

void HeirViewers::refresh(EntityId id, Visibility::Ancestors& known,
                          std::vector<EntityId>& changed) {
  const Request now = request_of(id, known);
  const auto found = requests_.find(id);
  if (found != requests_.end() ? now == found->second : !now.parent) return;
  const Request before = found != requests_.end() ? std::move(found->second) : Request();
  if (now.parent) {
    requests_[id] = now;
  } else {
    requests_.erase(id);
  }

  bool gained = false;
  for (const Member member : now.members.audience) gained |= counts_[now.parent][member]++ == 0;
  if (gained) changed.push_back(now.parent);
  if (!before.parent) return;
  auto& counts = counts_.at(before.parent);
  const std::size_t had = counts.size();
  for (const Member member : before.members.audience) {
    if (--counts.at(member) == 0) counts.erase(member);
  }
  if (counts.size() != had) changed.push_back(before.parent);
  if (counts.empty()) counts_.erase(before.parent);
}

void HeirViewers::add_to(GroupKey& key, EntityId prefab) const {
  const auto found = counts_.find(prefab);
  if (found == counts_.end()) return;
  for (const auto& [member, count] : found->second) key.add(member);
}

}  // namespace tickwire::detail
