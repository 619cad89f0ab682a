#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "tickwire/detail/plain_array.hpp"

namespace tickwire::detail {

/// For each entity, a bit for each of the first pools that may hold it. A removal leaves the bit,
/// and so has one random access fewer. Every 16 pools have an array of their own, so a game with
/// few kinds of component pays two bytes an entity.
class Memberships {
 public:
  static constexpr std::uint32_t pool_limit = 128;

  void add(std::uint32_t index, std::uint32_t pool) {
    PlainArray<std::uint16_t>& plane = planes_[pool / 16];
    if (index >= plane.size()) [[unlikely]] {
      plane.resize(std::size_t{index | 1023U} + 1);
      used_ = std::max(used_, pool / 16 + 1);
    }
    plane[index] |= bit(pool);
  }
  void clear(std::uint32_t index) {
    for (std::uint32_t plane = 0; plane < used_; ++plane) {
      if (index < planes_[plane].size()) planes_[plane][index] = 0;
    }
  }
  /// Calls `fn(pool number)`.
  template <class Fn>
  void each(std::uint32_t index, Fn fn) const {
    for (std::uint32_t plane = 0; plane < used_; ++plane) {
      if (index >= planes_[plane].size()) continue;
      for (unsigned bits = planes_[plane][index]; bits != 0; bits &= bits - 1) {
        fn(plane * 16 + std::countr_zero(bits));
      }
    }
  }

 private:
  static unsigned bit(std::uint32_t pool) { return 1U << (pool % 16); }

  std::array<PlainArray<std::uint16_t>, pool_limit / 16> planes_;
  std::uint32_t used_ = 0;
};

}  // namespace tickwire::detail
