#include "storage/hook_table.hpp"

namespace tickwire::detail {

// A function's captures may remove other hooks as they are destroyed.
HookTable::~HookTable() {
  for (const auto& list : lists_) {
    for (const auto& entry : list) entry->owner = nullptr;
  }
}

Hook HookTable::add(std::shared_ptr<RegistryHook> entry) {
  auto& list = lists_[static_cast<std::size_t>(entry->kind)];
  list.push_back(std::move(entry));
  kinds_ |= bit(list.back()->kind);
  return Hook(list.back());
}

void HookTable::remove(RegistryHook& entry) {
  entry.owner = nullptr;
  has_removed_ = true;
  if (firing_ == 0) drop_removed();
}

void HookTable::drop_removed() {
  // They are destroyed last, when the lists are whole again.
  std::vector<std::shared_ptr<RegistryHook>> removed;
  has_removed_ = false;
  kinds_ = 0;
  for (auto& list : lists_) {
    for (auto& entry : list) {
      if (entry->owner == nullptr) removed.push_back(std::move(entry));
    }
    std::erase(list, nullptr);
    if (!list.empty()) kinds_ |= bit(list.front()->kind);
  }
}

void HookTable::fire(HookKind kind, const Pool* pool, const HookEvent& event,
                     std::exception_ptr& failure) {
  const auto& list = lists_[static_cast<std::size_t>(kind)];
  ++firing_;
  for (std::size_t i = 0, count = list.size(); i < count; ++i) {
    const RegistryHook& entry = *list[i];
    if (entry.owner == nullptr || entry.pool != pool || entry.scope != event.scope) continue;
    if (!entry.key.empty() && entry.key != *event.key) continue;
    try {
      entry.function->call(event);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (--firing_ == 0 && has_removed_) drop_removed();
}

}  // namespace tickwire::detail
