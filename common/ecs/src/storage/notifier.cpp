#include "storage/notifier.hpp"

namespace tickwire::detail {

void Notifier::note_set(std::uint32_t index, Pool& pool, Notices& notices) {
  if (pool.use().hooks == 0) return;
  inherited_.before_writing(index, pool);
  if (entities_.is(index, EntityTable::announced)) return;
  void* old = pool.find(index);
  notices.push_back({HookKind::change, entities_.id_at(index), true, &pool,
                     old != nullptr ? ValueBox(pool.type(), old) : ValueBox()});
}

void Notifier::note_edge(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target,
                         bool added, Notices& notices) const {
  if (label.kind == EdgeKind::link || entities_.is(origin, EntityTable::announced)) return;
  const bool tag = label.kind == EdgeKind::tag;
  const HookKind kind = tag ? HookKind::tag : HookKind::relation;
  if (!hooks_.any(kind) || (!tag && entities_.is(target, EntityTable::announced))) return;
  const EntityId other = tag ? EntityId() : entities_.id_at(target);
  notices.push_back({kind, entities_.id_at(origin), added, nullptr, {}, &label, other});
}

void Notifier::deliver(Notices& notices) {
  if (notices.empty() && !inherited_.pending()) return;
  if (deferring_) {
    for (Notice& notice : notices) deferred_.push_back(std::move(notice));
    return;
  }
  const Pass pass(entities_);
  std::exception_ptr failure;
  for (const Notice& notice : notices) fire(notice, failure);
  report_inherited(failure);
  // An old value refers to its pool, which the end of the pass may free.
  for (Notice& notice : notices) notice.before = {};
  if (failure) std::rethrow_exception(failure);
}

void Notifier::deliver_removal(EntityId id, Pool& pool, void* old) {
  if (deferring_) {
    deferred_.push_back({HookKind::change, id, false, &pool, ValueBox(pool.type(), old)});
    return;
  }
  std::exception_ptr failure;
  hooks_.fire(HookKind::change, &pool, {.entity = {entities_, id}, .before = old}, failure);
  report_inherited(failure);
  if (failure) std::rethrow_exception(failure);
}

void Notifier::fire(const Notice& notice, std::exception_ptr& failure) {
  if (!entities_.alive(notice.entity)) return;
  HookEvent event{.entity = {entities_, notice.entity}, .added = notice.added};
  if (notice.kind == HookKind::change) {
    event.before = notice.before.get();
    if (notice.added) event.after = notice.pool->find(notice.entity.index());
    // An earlier hook removed it again, and this one heard of that.
    if (notice.added && event.after == nullptr) return;
  } else if (notice.label != nullptr) {
    event.key = &notice.label->key;
    event.target = {entities_, notice.target};
  }
  hooks_.fire(notice.kind, notice.pool, event, failure);
}

void Notifier::report_inherited(std::exception_ptr& failure) {
  if (deferring_ || !inherited_.pending()) return;
  const Pass pass(entities_);
  inherited_.report(failure);
}

void Notifier::run_deferred() {
  deferring_ = false;
  const Pass pass(entities_);
  std::vector<Notice> notices = std::move(deferred_);
  deferred_.clear();
  std::exception_ptr failure;
  for (const Notice& notice : notices) {
    if (notice.kind == HookKind::create) fire(notice, failure);
  }
  for (const Notice& notice : notices) {
    if (notice.kind != HookKind::create) fire(notice, failure);
  }
  report_inherited(failure);
  notices.clear();
  if (deferred_.empty()) deferred_ = std::move(notices);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tickwire::detail
