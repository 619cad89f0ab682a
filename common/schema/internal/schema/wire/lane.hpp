// Every number, whatever its C++ type, is handled as one int64: its lane (see schema.proto).
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "tickwire/detail/type_info.hpp"

namespace tickwire::detail {

/// Turns reals into whole steps and back.
class Precision {
 public:
  static constexpr double min_step = 1e-15;
  static constexpr double max_step = 1e15;

  /// No precision: values travel bit for bit.
  Precision() = default;
  /// Throws if `step` is out of range.
  explicit Precision(double step);

  explicit operator bool() const { return step_ != 0; }
  double step() const { return step_; }

  /// Whether a lane counts steps, rather than holding the bits of a NaN or of something huge.
  static bool counts_steps(std::int64_t lane) {
    constexpr std::int64_t limit = std::int64_t{1} << 53;
    return lane > -limit && lane < limit;
  }

  std::int64_t to_lane(double value) const {
    const double steps = value * inverse_;
    if (std::fabs(steps) < 0x1p50) [[likely]] {
      return static_cast<std::int64_t>(steps + std::copysign(0.5, steps));
    }
    const auto bits = std::bit_cast<std::int64_t>(value);
    return bits < 0 ? -(bits & std::numeric_limits<std::int64_t>::max()) : bits;
  }

  double to_real(std::int64_t lane) const {
    if (counts_steps(lane)) [[likely]] {
      return static_cast<double>(lane) * numerator_ / denominator_;
    }
    const auto bits = static_cast<std::uint64_t>(lane);
    return lane < 0 ? -std::bit_cast<double>(0 - bits) : std::bit_cast<double>(bits);
  }

 private:
  double step_ = 0;
  double inverse_ = 0;
  // The step as a ratio of whole numbers: 7 * 1 / 100 is 0.07, and 7 * 0.01 is not.
  double numerator_ = 0;
  double denominator_ = 1;
};

/// Makes the bits of a float or a double sort as the numbers do. It is its own inverse.
template <class Bits>
constexpr Bits order_bits(Bits bits) {
  return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits;
}

inline std::int64_t exact_lane(float value) {
  return order_bits(std::bit_cast<std::int32_t>(value));
}
inline std::int64_t exact_lane(double value) {
  return order_bits(std::bit_cast<std::int64_t>(value));
}
inline float exact_float(std::int64_t lane) {
  return std::bit_cast<float>(order_bits(static_cast<std::int32_t>(lane)));
}
inline double exact_double(std::int64_t lane) { return std::bit_cast<double>(order_bits(lane)); }

/// Whether `value` is finite, and stays so when it is rounded to a float.
inline bool fits_float(double value) { return std::fabs(value) < 0x1.ffffffp127; }

constexpr bool is_integer(ValueKind kind) {
  return kind >= ValueKind::int8 && kind <= ValueKind::uint64;
}
constexpr bool is_real(ValueKind kind) {
  return kind == ValueKind::float32 || kind == ValueKind::float64;
}
/// Whether a value of this kind is one lane.
constexpr bool is_scalar(ValueKind kind) { return kind <= ValueKind::enumeration; }

/// How to read a lane.
struct Scalar {
  ValueKind kind = ValueKind::int64;
  Precision precision;

  /// The number that `lane` stands for.
  double to_double(std::int64_t lane) const {
    if (precision) return precision.to_real(lane);
    if (kind == ValueKind::float32) return exact_float(lane);
    if (kind == ValueKind::float64) return exact_double(lane);
    if (kind == ValueKind::uint64) return static_cast<double>(static_cast<std::uint64_t>(lane));
    return static_cast<double>(lane);
  }

  /// The lane of `value` in a float or double field.
  std::int64_t from_real(double value) const {
    if (precision) return precision.to_lane(value);
    return kind == ValueKind::float32 ? exact_lane(static_cast<float>(value)) : exact_lane(value);
  }
};

/// One column of a component.
struct Lane : Scalar {
  /// A dotted path: "at.x", "slots.2", or "value" if the component is not a struct.
  std::string name;
};

/// The lanes that a bool or an integer can hold; for other kinds, all.
struct LaneRange {
  std::int64_t min;
  std::int64_t max;

  bool holds(std::int64_t lane) const { return lane >= min && lane <= max; }
};
LaneRange range_of(ValueKind kind);

/// "int32", "float", "string" and so on.
const char* name_of(ValueKind kind);

}  // namespace tickwire::detail
