#include "storage/destruction.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

/// An entity to destroy, if its relation to `target` still holds when its turn comes.
struct Doomed {
  EntityId entity;
  const EdgeLabel* label;
  std::uint32_t target;
};

void find_dependents(const Storage& storage, std::uint32_t index, std::vector<Doomed>& out) {
  if (!storage.is(index, Storage::has_extras)) return;
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  for (const Edge& edge : storage.edges().all(index, true)) {
    // The global entity outlives whatever it is related to.
    if (edge.label->cascades && edge.other != 0 && !storage.is(edge.other, Storage::dying)) {
      out.push_back({storage.id_at(edge.other), edge.label, index});
    }
  }
  std::sort(out.begin() + first, out.end(),
            [](const Doomed& a, const Doomed& b) { return a.entity.index() < b.entity.index(); });
}

// Noting an inherited value copies it, and a game's copy constructor may throw.
template <class Step>
void keep_first(std::exception_ptr& failure, const Step& step) {
  try {
    step();
  } catch (...) {
    if (!failure) failure = std::current_exception();
  }
}

void announce_losses(Storage& storage, EntityId id, std::exception_ptr& failure) {
  Notifier& notifier = storage.notifier();
  const std::uint32_t index = id.index();
  std::vector<Pool*> heard;
  std::vector<const void*> values;
  if (notifier.hooks().any(HookKind::change)) {
    storage.pools_of(index, heard);
    std::erase_if(heard, [](const Pool* pool) { return pool->use().hooks == 0; });
    std::sort(heard.begin(), heard.end(), pool_before);
    for (const Pool* pool : heard) values.push_back(pool->find(index));
  }
  Notices notices;
  if (notifier.hooks().any(HookKind::tag)) {
    for (const Edge& edge : storage.edges().sorted(index, false, EdgeKind::tag)) {
      notifier.note_edge(*edge.label, index, no_entity, false, notices);
    }
  }
  if (notifier.hooks().any(HookKind::relation)) {
    for (const Edge& edge : storage.edges().sorted(index, false, EdgeKind::relation)) {
      notifier.note_edge(*edge.label, index, edge.other, false, notices);
    }
    for (const Edge& edge : storage.edges().sorted(index, true, EdgeKind::relation)) {
      if (edge.other != index) notifier.note_edge(*edge.label, edge.other, index, false, notices);
    }
  }
  storage.raise(index, Storage::announced);
  if (heard.empty() && notices.empty() && notifier.inherited().idle()) return;

  const Pass pass(storage);
  keep_first(failure, [&] { notifier.inherited().report_losses(id, failure); });
  for (std::size_t i = 0; i < heard.size(); ++i) {
    notifier.hooks().fire(HookKind::change, heard[i],
                          {.entity = {storage, id}, .before = values[i]}, failure);
  }
  for (const Notice& notice : notices) notifier.fire(notice, failure);
}

}  // namespace

void destroy_with_hooks(Storage& storage, EntityId id) {
  HookTable& hooks = storage.notifier().hooks();
  std::exception_ptr failure;
  boost::container::small_vector<EntityId, 4> dying;
  std::vector<Doomed> queue;
  const auto begin_dying = [&](EntityId next) {
    storage.raise(next.index(), Storage::dying);
    dying.push_back(next);
    if (hooks.any(HookKind::remove)) {
      const Pass pass(storage);
      hooks.fire(HookKind::remove, nullptr, {.entity = {storage, next}}, failure);
    }
    find_dependents(storage, next.index(), queue);
  };

  begin_dying(id);
  std::size_t taken = 0;
  std::size_t told = 0;
  while (told < dying.size() || taken < queue.size()) {
    while (taken < queue.size()) {
      const Doomed next = queue[taken++];
      const std::uint32_t index = next.entity.index();
      if (storage.alive(next.entity) && !storage.is(index, Storage::dying) &&
          storage.edges().find(*next.label, index, next.target) != nullptr) {
        begin_dying(next.entity);
      }
    }
    while (told < dying.size()) announce_losses(storage, dying[told++], failure);
    // A hook may have given one of them a new dependent.
    for (const EntityId each : dying) find_dependents(storage, each.index(), queue);
  }
  Notifier& notifier = storage.notifier();
  for (const EntityId each : dying) {
    keep_first(failure, [&] { notifier.inherited().before_erasing(each.index()); });
  }
  for (const EntityId each : dying) storage.erase_at(each.index());
  notifier.report_inherited(failure);
  storage.sweep_if_safe();
  if (failure) std::rethrow_exception(failure);
}

void announce_removal(Storage& storage, EntityId id, Removal why) {
  if (!storage.alive(id) || storage.is(id.index(), Storage::dying)) return;
  if (id.index() == 0) throw Error("the global entity cannot be destroyed");
  storage.raise(id.index(), Storage::dying);
  const Pass pass(storage);
  std::exception_ptr failure;
  storage.notifier().hooks().fire(HookKind::remove, nullptr,
                                  {.entity = {storage, id}, .removal = why}, failure);
  announce_losses(storage, id, failure);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tickwire::detail
