#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "tickwire/detail/pool.hpp"

namespace tickwire::detail {

/// Collects a pool's write marks for an index that is kept beside the pool. It reads them at its
/// own pace, and the journal still gets them all.
struct PoolFollower {
  /// Entity indices, which can repeat. Past a share of the pool it only says that there are many.
  struct List {
    bool all = false;
    std::vector<std::uint32_t> indices;

    void add(std::uint32_t index, std::size_t pool_size) {
      all = all || is_most_of(indices.size(), pool_size);
      if (!all) indices.push_back(index);
    }
    void add(bool everything, std::span<const std::uint32_t> more, std::size_t pool_size) {
      all = all || everything || is_most_of(indices.size() + more.size(), pool_size);
      if (!all) indices.insert(indices.end(), more.begin(), more.end());
    }
    void clear() {
      all = false;
      indices.clear();
    }
  };

  /// Null once the registry is gone.
  Pool* pool = nullptr;
  /// Set if the lists or the pool's own marks may have anything.
  std::atomic<bool> behind = true;
  /// Those who gained or lost the component.
  List turnover{.all = true};
  /// What Pool::hand_over_marks has brought.
  List written;
  /// The part of that which may be written only after it has been read.
  List read_early;
};

}  // namespace tickwire::detail
