#pragma once

// The silent changes to components, which creating and destroying an entity also use.

#include "pool_inline.hpp"
#include "storage.hpp"

namespace tickwire::detail {

inline void Storage::unsettle(Pool& pool) {
  if (pool.unsettled_) return;
  unsettled_.push_back(&pool);
  pool.unsettled_ = true;
}

inline void Storage::insert(std::uint32_t index, Pool& pool, void* value) {
  if (in_pass()) unsettle(pool);
  pool.append(index, value, in_pass());
  if (pool.number_ < mask_bits) [[likely]] {
    masks_[index] |= std::uint64_t{1} << pool.number_;
  } else {
    list_late_pool(index, pool);
  }
  changed();
  if (pool.tracked_) Journal::note_added(pool, id_at(index));
}

inline void Storage::put(std::uint32_t index, Pool& pool, void* value) {
  void* held = pool.find(index);
  if (held == nullptr) return insert(index, pool, value);
  destroy_value(pool.type_, held);
  move_value(pool.type_, held, value);
  pool.mark(index);
}

inline void Storage::take(std::uint32_t index, Pool& pool) {
  if (in_pass()) {
    unsettle(pool);
    pool.leave_hole(index);
  } else {
    pool.erase(index);
  }
  if (pool.number_ < mask_bits) [[likely]] {
    masks_[index] &= ~(std::uint64_t{1} << pool.number_);
  } else {
    unlist_late_pool(index, pool);
  }
  changed();
  if (pool.tracked_) Journal::note_removed(pool, id_at(index));
  if (!pool.name_.empty()) queue_sweep(pool);
}

}  // namespace tickwire::detail
