#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <string>
#include <vector>

#include "tickwire/detail/pool.hpp"

namespace tickwire::detail {

/// For messages: `Health`, or `int "hp"`.
std::string component_text(const ComponentType& type, const Key& name);
/// The order of pools for users. It is the same in every run.
bool pool_before(const Pool* a, const Pool* b);

/// Owns a registry's pools, finds them, and frees named ones that nothing uses any more.
class PoolTable {
 public:
  /// By number, with null where a pool was freed.
  const std::vector<std::unique_ptr<Pool>>& all() const { return pools_; }
  Pool* find(const ComponentType& type, const Key& name) const;
  /// The unnamed pool of a type whose description has static storage. It remembers the answer.
  Pool* find_by_address(const ComponentType& type) const;
  /// The same, but it writes nothing.
  Pool* peek_by_address(const ComponentType& type) const;
  /// There must be no such pool yet.
  Pool& add(const ComponentType& type, const Key& name, std::uint64_t serial);

  /// Call it when a pool may have lost its last entity or its last hook.
  void queue_sweep(Pool& pool);
  bool sweep_due() const { return !due_.empty(); }
  void sweep();

 private:
  std::vector<std::unique_ptr<Pool>> pools_;
  std::vector<std::uint32_t> free_numbers_;
  boost::unordered_flat_map<ComponentType, boost::unordered_flat_map<Key, Pool*>> by_type_;
  mutable boost::unordered_flat_map<const ComponentType*, Pool*> by_address_;
  std::vector<Pool*> due_;
};

}  // namespace tickwire::detail
