#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// Each term of a sum begins with the size of its piece.
inline constexpr std::size_t term_head_bytes = 2;

/// Adds a piece to a sum that is long enough for it.
void add_term(char* sum, std::uint8_t factor, std::string_view piece);

/// Which pieces a parity sums, and with which factors.
struct ParityHead {
  /// Leaves the sum in `datagram`. Throws if it is malformed.
  static ParityHead take(std::string_view& datagram);
  void put(std::string& out) const;

  std::uint8_t factor_of(std::uint64_t piece) const;

  std::uint64_t first = 0;
  /// Bit i stands for piece `first + i`.
  std::bitset<parity_span> pieces;
  /// Below `parity_span`. Parities of the same pieces differ in it.
  std::uint8_t row = 0;
};

}  // namespace tickwire::detail
