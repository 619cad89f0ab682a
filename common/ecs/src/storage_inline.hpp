#pragma once

// The hot paths of changes to components.

#include "pool_inline.hpp"
#include "storage.hpp"

namespace tickwire::detail {

inline void Storage::unsettle(Pool& pool) {
  if (pool.unsettled_) return;
  unsettled_.push_back(&pool);
  pool.unsettled_ = true;
}

[[gnu::always_inline]] inline void Storage::insert(std::uint32_t index, Pool& pool, void* value) {
  if (in_pass()) unsettle(pool);
  pool.append(index, value, in_pass());
  if (pool.number_ < Memberships::pool_limit) [[likely]] {
    memberships_.add(index, pool.number_);
  } else {
    list_late_pool(index, pool);
  }
  changed();
  if (pool.tracked_) Journal::note_added(pool, id_at(index));
}

[[gnu::always_inline]] inline void Storage::put(std::uint32_t index, Pool& pool, void* value) {
  void* held = pool.find(index);
  if (held == nullptr) return insert(index, pool, value);
  destroy_value(pool.type_, held);
  move_value(pool.type_, held, value);
  pool.mark(index);
}

[[gnu::always_inline]] inline void Storage::take(std::uint32_t index, Pool& pool) {
  if (in_pass()) {
    unsettle(pool);
    pool.leave_hole(index);
  } else {
    pool.erase(index);
  }
  if (pool.number_ < Memberships::pool_limit) [[likely]] {
    memberships_.remove(index, pool.number_);
  } else {
    unlist_late_pool(index, pool);
  }
  changed();
  if (pool.tracked_) Journal::note_removed(pool, id_at(index));
  if (pool.size() == 0) [[unlikely]]
    queue_sweep(pool);
}

inline void Storage::set(std::uint32_t index, std::span<const Incoming> components) {
  if (listeners_.any(HookKind::change)) return set_with_hooks(index, components);
  for (const Incoming& each : components) put(index, typed_pool(*each.type), each.value);
}

inline void Storage::set(std::uint32_t index, Pool& pool, void* value) {
  if (pool.listeners_ > 0) return set_with_hooks(index, pool, value);
  put(index, pool, value);
}

[[gnu::always_inline]] inline void Storage::remove(std::uint32_t index, Pool& pool) {
  if (pool.position(index) == Pool::none) return;
  if (pool.listeners_ > 0 && !announced(index)) return remove_with_hooks(index, pool);
  take(index, pool);
  if (pool.sweep_due_) sweep_if_safe();
}

}  // namespace tickwire::detail
