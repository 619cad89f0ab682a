#pragma once

// The hot paths of changes to components.

#include "storage/pool_inline.hpp"
#include "storage/storage.hpp"
#include "tickwire/detail/attributes.hpp"

namespace tickwire::detail {

inline void Storage::unsettle(Pool& pool) {
  if (pool.use().unsettled) return;
  unsettled_.push_back(&pool);
  pool.use().unsettled = true;
}

TICKWIRE_ALWAYS_INLINE void Storage::insert(std::uint32_t index, Pool& pool, void* value) {
  if (in_pass()) unsettle(pool);
  pool.append(index, value, in_pass());
  if (pool.number() < Memberships::pool_limit) [[likely]] {
    memberships_.add(index, pool.number());
  } else {
    list_late_pool(index, pool);
  }
  changed();
  if (pool.marks().heeded()) pool.marks().note_added(id_at(index));
}

TICKWIRE_ALWAYS_INLINE void Storage::put(std::uint32_t index, Pool& pool, void* value) {
  void* held = pool.find(index);
  if (held == nullptr) return insert(index, pool, value);
  destroy_value(pool.type(), held);
  move_value(pool.type(), held, value);
  pool.mark(index);
}

TICKWIRE_ALWAYS_INLINE void Storage::take(std::uint32_t index, Pool& pool) {
  if (in_pass()) {
    unsettle(pool);
    pool.leave_hole(index);
  } else {
    pool.erase(index);
  }
  if (pool.number() >= Memberships::pool_limit) [[unlikely]]
    unlist_late_pool(index, pool);
  changed();
  if (pool.marks().heeded()) pool.marks().note_removed(id_at(index));
  if (pool.size() == 0) [[unlikely]]
    pools_.queue_sweep(pool);
}

inline void Storage::set(std::uint32_t index, std::span<const Incoming> components) {
  if (notifier_.hooks().any(HookKind::change)) return set_with_hooks(index, components);
  for (const Incoming& each : components) put(index, typed_pool(*each.type), each.value);
}

inline void Storage::set(std::uint32_t index, Pool& pool, void* value) {
  if (pool.use().hooks > 0) return set_with_hooks(index, pool, value);
  put(index, pool, value);
}

TICKWIRE_ALWAYS_INLINE void Storage::remove(std::uint32_t index, Pool& pool) {
  if (pool.position(index) == Pool::none) return;
  if (pool.use().hooks > 0) return remove_with_hooks(index, pool);
  take(index, pool);
  if (pool.use().sweep_due) sweep_if_safe();
}

}  // namespace tickwire::detail
