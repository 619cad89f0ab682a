#include "c/mirror/entity_index.hpp"

#include <algorithm>
#include <iterator>

namespace tickwire::detail {

void EntityIndex::follow(const ShownTick& tick) {
  if (tick.replaced) {
    for (const EntityId id : ids()) remove(id);
  }
  for (const ChangeLog::Removed& gone : tick.log.removed) remove(gone.id);
  for (const EntityId id : tick.log.created) add(tick.state, id);
  for (const auto& [id, part, present] : tick.log.changes) note_edge(id, part, present);
}

void EntityIndex::add(const WireState& state, EntityId id) {
  if (id.index() >= ids_.size()) ids_.resize(std::size_t{id.index()} + 1);
  if (ids_[id.index()]) throw Error("two entities have the index " + std::to_string(id.index()));
  ids_[id.index()] = id;
  if (Key uid = state.uid(id); !uid.empty()) {
    if (!by_uid_.emplace(uid, id).second)
      throw Error("two entities have the uid " + uid.to_string());
    uids_.emplace(id, std::move(uid));
  }
  for_each_edge(state, id, [&](const Part& part) { note_edge(id, part, true); });
}

void EntityIndex::remove(EntityId id) {
  if (!contains(id)) return;
  ids_[id.index()] = {};
  if (const auto uid = uids_.find(id); uid != uids_.end()) {
    by_uid_.erase(uid->second);
    uids_.erase(uid);
  }
  parents_.erase(id);
}

void EntityIndex::note_edge(EntityId id, const Part& part, bool present) {
  if (part.kind() != Part::Kind::relation || part.key != is_a) return;
  if (present) {
    parents_[id] = part.target;
  } else if (parent(id) == part.target) {
    parents_.erase(id);
  }
}

std::vector<EntityId> EntityIndex::ids() const {
  std::vector<EntityId> ids;
  std::ranges::remove_copy(ids_, std::back_inserter(ids), EntityId());
  return ids;
}

EntityId EntityIndex::find(const Key& uid) const {
  const auto found = by_uid_.find(uid);
  return found != by_uid_.end() ? found->second : EntityId();
}

EntityId EntityIndex::parent(EntityId id) const {
  const auto found = parents_.find(id);
  return found != parents_.end() ? found->second : EntityId();
}

// No room makes a cycle, but a stream can claim one.
EntityId EntityIndex::holder(EntityId id, const Predicate& owns) const {
  for (std::size_t steps = 0; id && steps <= parents_.size(); id = parent(id), ++steps) {
    if (owns(id)) return id;
  }
  return {};
}

// Each entity is walked over once, however long the chains are.
std::vector<EntityIndex::Heir> EntityIndex::heirs(const Predicate& owns) const {
  std::vector<Heir> heirs;
  ById<EntityId> holders;
  std::vector<EntityId> path;
  for (const auto& link : parents_) {
    EntityId found;
    path.clear();
    for (EntityId id = link.first; id && !found; id = parent(id)) {
      if (owns(id)) {
        found = id;
      } else if (const auto [known, is_new] = holders.try_emplace(id); is_new) {
        path.push_back(id);
      } else {
        found = known->second;
        break;
      }
    }
    if (!found) continue;
    for (const EntityId id : path) heirs.push_back({id, holders[id] = found});
  }
  std::ranges::sort(heirs, {}, &Heir::id);
  return heirs;
}

}  // namespace tickwire::detail
