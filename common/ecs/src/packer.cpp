#include "packer.hpp"

#include <algorithm>
#include <bit>

#include "needs.hpp"
#include "pool_inline.hpp"

namespace tickwire::detail {

// The required pools with the smallest first, or none if there is nothing to join.
const Packer::Pools& Packer::joined_pools(std::span<const Need> needs) {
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

void Packer::claim(const void* system, std::span<const Need> needs) {
  const Pools& pools = joined_pools(needs);
  for (Pool* pool : pools) {
    // Coarse, so that systems of similar size seldom trade a pool.
    const auto weight = static_cast<int>(std::bit_width(pools.front()->size()) / 2);
    if (pool->claim_.round != round_ || weight > pool->claim_.weight) {
      pool->claim_ = {round_, system, weight};
    }
  }
}

void Packer::arrange(const void* system, std::span<const Need> needs) {
  if (storage_.in_pass()) return;
  const Pools& pools = joined_pools(needs);
  if (pools.empty()) return;
  const auto owned = [&](const Pool* pool) {
    return pool->claim_.round == round_ && pool->claim_.system == system;
  };
  const auto anchor = std::find_if_not(pools.begin(), pools.end(), owned);
  if (anchor == pools.end()) return pack(pools);
  for (Pool* pool : pools) {
    if (owned(pool)) follow(*pool, **anchor);
  }
}

void Packer::pack(const Pools& pools) {
  Pool& lead = *pools.front();
  const std::span<Pool* const> others(pools.data() + 1, pools.size() - 1);
  const auto in_step = [&](const Pool* pool) { return pool->packing_ == lead.packing_; };
  if (lead.packing_ != 0 && lead.packed_with_ == pools.size() &&
      std::all_of(others.begin(), others.end(), in_step)) {
    return;
  }
  const auto matches = [&](std::uint32_t position) {
    return std::all_of(others.begin(), others.end(), [&](const Pool* pool) {
      return pool->position(lead.entities_[position]) != Pool::none;
    });
  };

  std::uint32_t next = 0;
  auto end = static_cast<std::uint32_t>(lead.size());
  while (next < end) {
    const std::uint32_t limit = std::min(end - next, 512U);
    std::uint32_t length = limit;
    for (const Pool* pool : others) {
      length = common_length(&lead.entities_[next], &pool->entities_[next], length);
    }
    next += length;
    if (length == limit) continue;
    if (!matches(next)) {
      --end;
      while (end > next && !matches(end)) --end;
      if (end == next) break;
      lead.swap(next, end);
    }
    for (Pool* pool : others) pool->swap(next, pool->position(lead.entities_[next]));
    ++next;
  }
  const std::uint64_t packing = storage_.fresh_number();
  for (Pool* pool : pools) {
    pool->packing_ = packing;
    pool->packed_ = next;
    pool->packed_with_ = static_cast<std::uint32_t>(pools.size());
  }
}

// Sorting costs several passes, so it waits until a sample shows that much is out of order.
void Packer::follow(Pool& pool, const Pool& anchor) {
  constexpr std::size_t samples = 128;
  if (pool.size() < 2 * samples || pool.size() < anchor.size() / 32) return;
  const std::size_t step = pool.size() / samples;
  std::size_t descents = 0;
  for (std::size_t i = 0; i < samples * step; i += step) {
    descents += anchor.position(pool.entities_[i]) > anchor.position(pool.entities_[i + 1]) ? 1 : 0;
  }
  if (descents < samples / 5) return;
  std::uint32_t next = 0;
  for (const std::uint32_t index : anchor.entities_) {
    const std::uint32_t position = pool.position(index);
    if (position != Pool::none) pool.swap(next++, position);
  }
}

}  // namespace tickwire::detail
