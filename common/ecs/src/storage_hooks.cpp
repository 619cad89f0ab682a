#include <algorithm>

#include "storage.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire {

void Hook::remove() {
  if (const std::shared_ptr<detail::Listener> listener = listener_.lock()) listener->remove();
}

namespace detail {

void RegistryHook::remove() {
  if (owner != nullptr) owner->remove_hook(*this);
}

Hook add_hook(Registry& registry, HookKind kind, const ComponentType* type, const Key& key,
              std::unique_ptr<HookFunction> function) {
  return Storage::of(Access::core(registry)).add_hook(kind, type, key, std::move(function));
}

Hook Storage::add_hook(HookKind kind, const ComponentType* type, const Key& key,
                       std::unique_ptr<HookFunction> function) {
  auto hook = std::make_shared<RegistryHook>();
  hook->owner = this;
  hook->kind = kind;
  hook->function = std::move(function);
  if (type == nullptr) {
    hook->key = key;
  } else {
    hook->pool = &pool(*type, key);
    ++hook->pool->listeners_;
  }
  return listeners_.add(std::move(hook));
}

void Storage::remove_hook(RegistryHook& listener) {
  if (listener.pool != nullptr && --listener.pool->listeners_ == 0) queue_sweep(*listener.pool);
  listeners_.remove(listener);
  sweep_if_safe();
}

void Storage::fire(const Notice& notice, std::exception_ptr& failure) {
  if (!alive(notice.entity)) return;
  HookEvent event{.entity = {*this, notice.entity}, .added = notice.added};
  if (notice.kind == HookKind::change) {
    event.before = notice.before.get();
    if (notice.added) event.after = notice.pool->find(notice.entity.index());
    // An earlier hook removed it again, and this one heard of that.
    if (notice.added && event.after == nullptr) return;
  } else if (notice.label != nullptr) {
    event.key = &notice.label->key;
    event.target = {*this, notice.target};
  }
  listeners_.fire(notice.kind, notice.pool, event, failure);
}

void Storage::deliver(std::span<Notice> notices) {
  if (notices.empty()) return;
  if (deferring_) {
    for (Notice& notice : notices) deferred_.push_back(std::move(notice));
    return;
  }
  const Pass pass(*this);
  std::exception_ptr failure;
  for (const Notice& notice : notices) fire(notice, failure);
  // An old value refers to its pool, which the end of the pass may free.
  for (Notice& notice : notices) notice.before = {};
  if (failure) std::rethrow_exception(failure);
}

void Storage::run_deferred_hooks() {
  deferring_ = false;
  const Pass pass(*this);
  std::vector<Notice> notices = std::move(deferred_);
  deferred_.clear();
  std::exception_ptr failure;
  for (const Notice& notice : notices) {
    if (notice.kind == HookKind::create) fire(notice, failure);
  }
  for (const Notice& notice : notices) {
    if (notice.kind != HookKind::create) fire(notice, failure);
  }
  notices.clear();
  if (deferred_.empty()) deferred_ = std::move(notices);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace detail
}  // namespace tickwire
