#include "storage/pool_table.hpp"

namespace tickwire::detail {

std::string component_text(const ComponentType& type, const Key& name) {
  return std::string(type.name) + (name.empty() ? "" : " " + name.to_string());
}

bool pool_before(const Pool* a, const Pool* b) {
  if (a->type().name != b->type().name) return a->type().name < b->type().name;
  return a->name() < b->name();
}

Pool* PoolTable::find(const ComponentType& type, const Key& name) const {
  const auto by_name = by_type_.find(type);
  if (by_name == by_type_.end()) return nullptr;
  const auto found = by_name->second.find(name);
  return found == by_name->second.end() ? nullptr : found->second;
}

Pool* PoolTable::find_by_address(const ComponentType& type) const {
  const auto [at, added] = by_address_.try_emplace(&type, nullptr);
  if (added) at->second = find(type, Key());
  return at->second;
}

Pool* PoolTable::peek_by_address(const ComponentType& type) const {
  const auto known = by_address_.find(&type);
  return known != by_address_.end() ? known->second : find(type, Key());
}

Pool& PoolTable::add(const ComponentType& type, const Key& name, std::uint64_t serial) {
  if (free_numbers_.empty()) {
    pools_.emplace_back();
    free_numbers_.push_back(static_cast<std::uint32_t>(pools_.size() - 1));
  }
  const std::uint32_t number = free_numbers_.back();
  pools_[number] = std::make_unique<Pool>(type, name, number, serial);
  free_numbers_.pop_back();
  Pool& made = *pools_[number];
  by_type_[type].emplace(name, &made);
  // It also remembers that a type has no pool.
  if (name.empty()) by_address_.clear();
  queue_sweep(made);
  return made;
}

void PoolTable::queue_sweep(Pool& pool) {
  if (pool.size() > 0 || pool.name().empty()) return;
  // When a pool is freed depends on who watches, so an empty one must act like a new one.
  pool.alignment().claim = {};
  if (pool.use().sweep_due) return;
  due_.push_back(&pool);
  pool.use().sweep_due = true;
}

void PoolTable::sweep() {
  std::erase_if(due_, [&](Pool* pool) {
    if (pool->size() > 0 || pool->use().hooks > 0) {
      pool->use().sweep_due = false;
      return true;
    }
    if (pool->marks().touched()) return false;
    by_type_.find(pool->type())->second.erase(pool->name());
    free_numbers_.push_back(pool->number());
    pools_[free_numbers_.back()].reset();
    return true;
  });
}

}  // namespace tickwire::detail
