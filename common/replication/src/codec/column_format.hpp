// What the writer and the reader of packed columns must agree on.
#pragma once

#include <cstdint>

#include "codec/bit_stream.hpp"

namespace tickwire::detail {

inline constexpr unsigned run_length_order = 4;

/// The order of the gaps between the nonzero residuals of a sparse column. `nonzero` is not 0.
constexpr unsigned sparse_gap_order(std::size_t rows, std::size_t nonzero) {
  return floor_log2((rows - nonzero) / nonzero);
}

constexpr std::int64_t wrapping_add(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

constexpr std::int64_t wrapping_subtract(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

/// Maps 0, -1, 1, -2... to 0, 1, 2, 3...
constexpr std::uint64_t fold_sign(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63U);
}

constexpr std::int64_t unfold_sign(std::uint64_t value) {
  return static_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
}

}  // namespace tickwire::detail
