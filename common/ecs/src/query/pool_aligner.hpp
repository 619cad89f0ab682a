#pragma once

// Orders pools for the systems of one run. Each pool goes to the system with the most entities, and
// to the earlier of two that are about equal. A system that has all of its pools moves its matches
// into a shared prefix. One that has only some keeps those roughly in the order of another.
//
// Every step depends only on the pools' contents and order, and does nothing when repeated. So a
// save needs no more than that order, and `PoolAlignment` merely skips work.

#include <span>
#include <vector>

#include "storage/storage.hpp"
#include "tickwire/detail/cursor.hpp"

namespace tickwire::detail {

class PoolAligner {
 public:
  explicit PoolAligner(Storage& storage) : storage_(storage), round_(storage.fresh_number()) {}

  /// Call it for every system, before the first one runs.
  void claim(const void* system, std::span<const Need> needs);
  /// Call it just before a system runs.
  void arrange(const void* system, std::span<const Need> needs);

 private:
  using Pools = std::vector<Pool*>;

  const Pools& joined_pools(std::span<const Need> needs);
  void align(const Pools& pools);
  static void follow(Pool& pool, const Pool& anchor);

  Storage& storage_;
  std::uint64_t round_;
  Pools joined_;
};

}  // namespace tickwire::detail
