// The end of a pass, the record of changes, and the freeing of keys that nothing uses any more.

#include "storage.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

Pass::Pass(const Registry& registry) : Pass(Access::core(registry)) {}
Pass::Pass(Core& core) : core_(core) { Storage::of(core_).begin_pass(); }
Pass::~Pass() { Storage::of(core_).end_pass(); }

void Storage::end_pass() {
  if (--passes_ > 0) return;
  for (Pool* pool : unsettled_) pool->settle();
  unsettled_.clear();
  dead_links_.clear();
  dead_uids_.clear();
  sweep_if_safe();
}

void Storage::require_no_pass(const char* action) const {
  if (in_pass()) throw Error(std::string("cannot ") + action + " inside a system, each() or hook");
}

void Storage::queue_sweep(Pool& pool) {
  if (pool.size() > 0 || pool.name_.empty()) return;
  // When a pool is freed depends on who watches, so an empty one must act like a new one.
  pool.claim_ = {};
  if (pool.sweep_due_) return;
  due_pools_.push_back(&pool);
  pool.sweep_due_ = true;
}

void Storage::sweep() {
  if (deferring_) return;
  edges_.sweep();
  std::erase_if(due_pools_, [&](Pool* pool) {
    if (pool->size() > 0 || pool->pinned_ || pool->listeners_ > 0) {
      pool->sweep_due_ = false;
      return true;
    }
    if (pool->touched_) return false;
    pools_by_type_.find(pool->type())->second.erase(pool->name());
    free_pool_numbers_.push_back(pool->number());
    pools_[free_pool_numbers_.back()].reset();
    return true;
  });
}

void Storage::track(bool on) {
  journal_.set_recording(on);
  for (const auto& pool : pools_) {
    if (pool) journal_.track(*pool, on);
  }
  if (on) return;
  journal_.take();
  sweep_if_safe();
}

Changes Storage::take_changes() {
  require_no_pass("take changes");
  // Only now does the last report end, and with it the need for the keys that it named.
  sweep();
  return journal_.take();
}

std::size_t Storage::key_count() const {
  std::size_t count = by_uid_.size();
  for (const auto& pool : pools_) count += pool && !pool->name().empty() ? 1 : 0;
  for (const auto& held : edges_.labels()) count += held && held->number != 0 ? 1 : 0;
  return count;
}

}  // namespace tickwire::detail
