#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "tickwire/error.hpp"

namespace tickwire {

/// A seeded generator (SplitMix64) whose draws are the same on every platform. It also works with
/// the standard distributions, though their results differ between standard libraries. It is not
/// cryptographic: whoever sees enough of its draws can work out the rest.
class Random {
 public:
  using result_type = std::uint64_t;

  /// `Random{other.state()}` goes on as `other` would.
  constexpr explicit Random(std::uint64_t seed) : state_(seed) {}
  constexpr std::uint64_t state() const { return state_; }

  /// 64 random bits.
  constexpr result_type operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  static constexpr result_type(min)() { return 0; }
  static constexpr result_type(max)() { return ~result_type{0}; }

  /// A uniform real number between `low` and `high`.
  constexpr double real(double low = 0, double high = 1) {
    const double offset = (high - low) * (static_cast<double>((*this)() >> 11U) * 0x1p-53);
    return low + (std::is_constant_evaluated() ? offset : rounded(offset));
  }
  /// True with this probability.
  constexpr bool chance(double probability) {
    // As `real() < probability`, with less to work out before the branch that follows.
    return static_cast<double>((*this)() >> 11U) < probability * 0x1p53;
  }
  /// A uniform integer from `low` to `high`, both included. Throws if there is none.
  template <std::integral Integer>
  constexpr Integer integer(Integer low, Integer high) {
    if (high < low) throw Error("Random::integer was given a high that is below its low");
    const std::uint64_t count =
        static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    std::uint64_t bits = (*this)();
    if (count == 0) return static_cast<Integer>(bits);
    while (bits < (0 - count) % count) bits = (*this)();
    return static_cast<Integer>(static_cast<std::uint64_t>(low) + bits % count);
  }
  /// Puts the items of a vector or an array in a uniformly random order.
  template <class Items>
  constexpr void shuffle(Items& items) {
    for (std::size_t count = std::size(items); count > 1; --count) {
      std::ranges::swap(items[count - 1], items[integer<std::size_t>(0, count - 1)]);
    }
  }

 private:
  // A compiler may fuse a multiplication with the addition that follows, which rounds once and not
  // twice. No flag of ours reaches a game's own files, but nothing is fused across a volatile.
  static double rounded(double product) {
    const volatile double stored = product;
    return stored;
  }

  std::uint64_t state_;
};

}  // namespace tickwire
