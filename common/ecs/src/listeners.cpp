#include "listeners.hpp"

namespace tickwire::detail {

// A function's captures may remove other hooks as they are destroyed.
Listeners::~Listeners() {
  for (const auto& list : lists_) {
    for (const auto& listener : list) listener->owner = nullptr;
  }
}

Hook Listeners::add(std::shared_ptr<RegistryHook> listener) {
  auto& list = lists_[static_cast<std::size_t>(listener->kind)];
  list.push_back(std::move(listener));
  kinds_ |= bit(list.back()->kind);
  return Hook(list.back());
}

void Listeners::remove(RegistryHook& listener) {
  listener.owner = nullptr;
  has_removed_ = true;
  if (firing_ == 0) drop_removed();
}

void Listeners::drop_removed() {
  // They are destroyed last, when the lists are whole again.
  std::vector<std::shared_ptr<RegistryHook>> removed;
  has_removed_ = false;
  kinds_ = 0;
  for (auto& list : lists_) {
    for (auto& listener : list) {
      if (listener->owner == nullptr) removed.push_back(std::move(listener));
    }
    std::erase(list, nullptr);
    if (!list.empty()) kinds_ |= bit(list.front()->kind);
  }
}

void Listeners::fire(HookKind kind, const Pool* pool, const HookEvent& event,
                     std::exception_ptr& failure) {
  const auto& list = lists_[static_cast<std::size_t>(kind)];
  ++firing_;
  for (std::size_t i = 0, count = list.size(); i < count; ++i) {
    const RegistryHook& listener = *list[i];
    if (listener.owner == nullptr || listener.pool != pool) continue;
    if (!listener.key.empty() && listener.key != *event.key) continue;
    try {
      listener.function->call(event);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (--firing_ == 0 && has_removed_) drop_removed();
}

}  // namespace tickwire::detail
