#include "tickwire/hooks.hpp"

#include "storage/storage.hpp"

namespace tickwire {

void Hook::remove() {
  if (const std::shared_ptr<detail::HookEntry> entry = entry_.lock()) entry->remove();
}

namespace detail {

void RegistryHook::remove() {
  if (owner != nullptr) owner->remove_hook(*this);
}

Hook add_hook(Registry& registry, const HookFilter& filter,
              std::unique_ptr<HookFunction> function) {
  return Storage::of(Access::core(registry)).add_hook(filter, std::move(function));
}

}  // namespace detail
}  // namespace tickwire
