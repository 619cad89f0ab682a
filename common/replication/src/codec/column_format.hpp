// What the writer and the reader of packed columns must agree on.
#pragma once

#include <cmath>
#include <cstdint>

#include "replication/codec/bit_stream.hpp"
#include "schema/wire/wire_schema.hpp"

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

/// How many steps of its lane make the full turn of an angle. 0 if the codec does not wrap it.
inline std::int64_t steps_in_turn(const Motion& angle, const WireType& type) {
  const Precision& precision = type.lanes[angle.first_lane].precision;
  const double steps = precision ? std::round(angle.amount / precision.step()) : 0;
  return steps >= 2 && steps < 0x1p31 ? static_cast<std::int64_t>(steps) : 0;
}

/// Whether a compact block has a column of turns for this motion.
inline bool has_turns(const Motion& motion, const WireType& type) {
  return motion.kind == MotionKind::quaternion ||
         (motion.kind == MotionKind::angle && steps_in_turn(motion, type) != 0);
}

/// Gives a row's lanes another way to say the same angle or rotation.
inline void turn_row(const Motion& motion, const WireType& type, std::int64_t turns,
                     std::int64_t* row) {
  std::int64_t* const values = row + motion.first_lane;
  if (motion.kind == MotionKind::angle) {
    const auto steps = static_cast<std::uint64_t>(steps_in_turn(motion, type));
    *values =
        wrapping_add(*values, static_cast<std::int64_t>(steps * static_cast<std::uint64_t>(turns)));
    return;
  }
  for (std::int64_t* const four : {values, values + type.lanes.size()}) {
    for (std::size_t i = 0; i < motion.lanes; ++i) four[i] = wrapping_subtract(0, four[i]);
  }
}

}  // namespace tickwire::detail
