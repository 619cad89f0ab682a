#include "query/pool_aligner.hpp"

#include <algorithm>
#include <bit>

#include "query/needs.hpp"
#include "storage/pool_inline.hpp"

namespace tickwire::detail {

// The required pools with the smallest first, or none if there is nothing to join.
const PoolAligner::Pools& PoolAligner::joined_pools(std::span<const Need> needs) {
  Pools& pools = joined_;
  pools.clear();
  for (const Need& need : needs) {
    if (need.kind != Need::Kind::required || need.type == nullptr) continue;
    Pool* pool = pool_of(storage_, need);
    if (pool == nullptr || pool->size() == 0) {
      pools.clear();
      break;
    }
    if (std::find(pools.begin(), pools.end(), pool) != pools.end()) continue;
    pools.push_back(pool);
    if (pool->size() < pools.front()->size()) std::swap(pools.front(), pools.back());
  }
  if (pools.size() < 2) pools.clear();
  return pools;
}

void PoolAligner::claim(const void* system, std::span<const Need> needs) {
  const Pools& pools = joined_pools(needs);
  for (Pool* pool : pools) {
    // Coarse, so that systems of similar size seldom trade a pool.
    const auto weight = static_cast<int>(std::bit_width(pools.front()->size()) / 2);
    if (pool->alignment().claim.round != round_ || weight > pool->alignment().claim.weight) {
      pool->alignment().claim = {round_, system, weight};
    }
  }
}

void PoolAligner::arrange(const void* system, std::span<const Need> needs) {
  if (storage_.in_pass()) return;
  const Pools& pools = joined_pools(needs);
  if (pools.empty()) return;
  const auto owned = [&](const Pool* pool) {
    return pool->alignment().claim.round == round_ && pool->alignment().claim.system == system;
  };
  const auto anchor = std::find_if_not(pools.begin(), pools.end(), owned);
  if (anchor == pools.end()) return align(pools);
  for (Pool* pool : pools) {
    if (owned(pool)) follow(*pool, **anchor);
  }
}

void PoolAligner::align(const Pools& pools) {
  Pool& lead = *pools.front();
  const std::span<Pool* const> others(pools.data() + 1, pools.size() - 1);
  const auto in_step = [&](const Pool* pool) {
    return pool->alignment().stamp == lead.alignment().stamp;
  };
  if (lead.alignment().stamp != 0 && lead.alignment().pools == pools.size() &&
      std::all_of(others.begin(), others.end(), in_step)) {
    return;
  }
  const auto matches = [&](std::uint32_t position) {
    return std::all_of(others.begin(), others.end(), [&](const Pool* pool) {
      return pool->position(lead.entities()[position]) != Pool::none;
    });
  };

  std::uint32_t next = 0;
  auto end = static_cast<std::uint32_t>(lead.size());
  while (next < end) {
    const std::uint32_t limit = std::min(end - next, 512U);
    std::uint32_t length = limit;
    for (const Pool* pool : others) {
      length = common_length(&lead.entities()[next], &pool->entities()[next], length);
    }
    next += length;
    if (length == limit) continue;
    if (!matches(next)) {
      --end;
      while (end > next && !matches(end)) --end;
      if (end == next) break;
      lead.swap_positions(next, end);
    }
    for (Pool* pool : others) pool->swap_positions(next, pool->position(lead.entities()[next]));
    ++next;
  }
  const std::uint64_t stamp = storage_.fresh_number();
  for (Pool* pool : pools) {
    pool->alignment().stamp = stamp;
    pool->alignment().length = next;
    pool->alignment().pools = static_cast<std::uint32_t>(pools.size());
  }
}

// Sorting costs several passes, so it waits until a sample shows that much is out of order.
void PoolAligner::follow(Pool& pool, const Pool& anchor) {
  constexpr std::size_t samples = 128;
  if (pool.size() < 2 * samples || pool.size() < anchor.size() / 32) return;
  const std::size_t step = pool.size() / samples;
  std::size_t descents = 0;
  for (std::size_t i = 0; i < samples * step; i += step) {
    descents +=
        anchor.position(pool.entities()[i]) > anchor.position(pool.entities()[i + 1]) ? 1 : 0;
  }
  if (descents < samples / 5) return;
  std::uint32_t next = 0;
  for (const std::uint32_t index : anchor.entities()) {
    const std::uint32_t position = pool.position(index);
    if (position != Pool::none) pool.swap_positions(next++, position);
  }
}

}  // namespace tickwire::detail
