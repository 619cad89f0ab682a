// Destroying has three steps, each done for a whole cascade before the next: `on_remove`, the hooks
// for what the entities hold, and erasing. So every hook sees every entity intact.

#include <algorithm>

#include "storage.hpp"
#include "storage_inline.hpp"

namespace tickwire::detail {

/// An entity to destroy, if its relation to `target` still holds when its turn comes.
struct Storage::Doomed {
  EntityId entity;
  const EdgeLabel* label;
  std::uint32_t target;
};

void Storage::strip_extras(std::uint32_t index) {
  for (auto more = more_pools_.find(index); more != more_pools_.end();
       more = more_pools_.find(index)) {
    take(index, *more->second.back());
  }
  for (const Edge& edge : edges_.all(index, false)) disconnect(*edge.label, index, edge.other);
  for (const Edge& edge : edges_.all(index, true)) disconnect(*edge.label, edge.other, index);
  if (const auto found = uids_.find(index); found != uids_.end()) {
    by_uid_.erase(*found->second);
    if (in_pass()) dead_uids_.push_back(std::move(found->second));
    uids_.erase(found);
  }
}

void Storage::strip(std::uint32_t index) {
  memberships_.each(index, [&](std::uint32_t number) { take(index, *pools_[number]); });
  if ((states_[index] & extras_flag) != 0) strip_extras(index);
}

void Storage::erase_at(std::uint32_t index) {
  strip(index);
  const std::uint32_t generation = (states_[index] >> generation_shift) + 1;
  states_[index] = generation << generation_shift;
  if (generation <= EntityId::max_generation) free_.push_back(index);
  --size_;
  changed();
}

void Storage::erase(EntityId id) {
  if (!alive(id)) return;
  if (id.index() == 0) throw Error("the global entity cannot be destroyed");
  erase_at(id.index());
  sweep_if_safe();
}

void Storage::destroy(EntityId id) {
  if (!alive(id)) return;
  const std::uint32_t state = states_[id.index()];
  if ((state & dying_flag) != 0) return;
  if (id.index() == 0 || ((state & extras_flag) == 0 && !listeners_.any_on_removal())) {
    return erase(id);
  }
  destroy_with_hooks(id);
}

void Storage::find_dependents(std::uint32_t index, std::vector<Doomed>& out) const {
  if ((states_[index] & extras_flag) == 0) return;
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  for (const Edge& edge : edges_.all(index, true)) {
    // The global entity outlives whatever it is related to.
    if (edge.label->cascades && edge.other != 0 && (states_[edge.other] & dying_flag) == 0) {
      out.push_back({id_at(edge.other), edge.label, index});
    }
  }
  std::sort(out.begin() + first, out.end(),
            [](const Doomed& a, const Doomed& b) { return a.entity.index() < b.entity.index(); });
}

void Storage::destroy_with_hooks(EntityId id) {
  std::exception_ptr failure;
  boost::container::small_vector<EntityId, 4> dying;
  std::vector<Doomed> queue;
  const auto begin_dying = [&](EntityId next) {
    states_[next.index()] |= dying_flag;
    dying.push_back(next);
    if (listeners_.any(HookKind::remove)) {
      const Pass pass(*this);
      listeners_.fire(HookKind::remove, nullptr, {.entity = {*this, next}}, failure);
    }
    find_dependents(next.index(), queue);
  };

  begin_dying(id);
  std::size_t taken = 0;
  std::size_t told = 0;
  while (told < dying.size() || taken < queue.size()) {
    while (taken < queue.size()) {
      const Doomed next = queue[taken++];
      const std::uint32_t index = next.entity.index();
      if (alive(next.entity) && (states_[index] & dying_flag) == 0 &&
          edges_.find(*next.label, index, next.target) != nullptr) {
        begin_dying(next.entity);
      }
    }
    while (told < dying.size()) announce_losses(dying[told++], failure);
    // A hook may have given one of them a new dependent.
    for (const EntityId each : dying) find_dependents(each.index(), queue);
  }
  for (const EntityId each : dying) erase_at(each.index());
  sweep_if_safe();
  if (failure) std::rethrow_exception(failure);
}

void Storage::announce_removal(EntityId id, Removal why) {
  if (!alive(id) || (states_[id.index()] & dying_flag) != 0) return;
  if (id.index() == 0) throw Error("the global entity cannot be destroyed");
  states_[id.index()] |= dying_flag;
  const Pass pass(*this);
  std::exception_ptr failure;
  listeners_.fire(HookKind::remove, nullptr, {.entity = {*this, id}, .removal = why}, failure);
  announce_losses(id, failure);
  if (failure) std::rethrow_exception(failure);
}

void Storage::announce_losses(EntityId id, std::exception_ptr& failure) {
  const std::uint32_t index = id.index();
  std::vector<Pool*> heard;
  std::vector<const void*> values;
  if (listeners_.any(HookKind::change)) {
    pools_of(index, heard);
    std::erase_if(heard, [](const Pool* pool) { return pool->listeners_ == 0; });
    std::sort(heard.begin(), heard.end(), pool_before);
    for (const Pool* pool : heard) values.push_back(pool->find(index));
  }
  Notices notices;
  if (listeners_.any(HookKind::tag)) {
    for (const Edge& edge : edges_.sorted(index, false, EdgeKind::tag)) {
      note_edge(*edge.label, index, no_entity, false, notices);
    }
  }
  if (listeners_.any(HookKind::relation)) {
    for (const Edge& edge : edges_.sorted(index, false, EdgeKind::relation)) {
      note_edge(*edge.label, index, edge.other, false, notices);
    }
    for (const Edge& edge : edges_.sorted(index, true, EdgeKind::relation)) {
      if (edge.other != index) note_edge(*edge.label, edge.other, index, false, notices);
    }
  }
  states_[index] |= announced_flag;
  if (heard.empty() && notices.empty()) return;

  const Pass pass(*this);
  for (std::size_t i = 0; i < heard.size(); ++i) {
    listeners_.fire(HookKind::change, heard[i], {.entity = {*this, id}, .before = values[i]},
                    failure);
  }
  for (const Notice& notice : notices) fire(notice, failure);
}

}  // namespace tickwire::detail
