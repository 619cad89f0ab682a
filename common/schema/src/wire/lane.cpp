#include "schema/wire/lane.hpp"

#include <array>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

template <class Integer>
constexpr LaneRange integer_range{std::numeric_limits<Integer>::min(),
                                  std::numeric_limits<Integer>::max()};

}  // namespace

Precision::Precision(double step) : step_(step), numerator_(step) {
  if (!(step >= min_step && step <= max_step)) {
    throw Error("a precision must be between 1e-15 and 1e15");
  }
  inverse_ = 1 / step;
  if (const double whole = std::round(inverse_); whole >= 1 && 1 / whole == step) {
    numerator_ = 1;
    denominator_ = inverse_ = whole;
    return;
  }
  double power = 1;
  for (int digits = 0; digits <= 15; ++digits, power *= 10) {
    if (const double whole = std::round(step * power); whole / power == step) {
      numerator_ = whole;
      denominator_ = power;
      return;
    }
  }
}

LaneRange range_of(ValueKind kind) {
  // In the order of ValueKind.
  static constexpr std::array narrow{LaneRange{0, 1},
                                     LaneRange{-128, 127},
                                     integer_range<std::uint8_t>,
                                     integer_range<std::int16_t>,
                                     integer_range<std::uint16_t>,
                                     integer_range<std::int32_t>,
                                     integer_range<std::uint32_t>};
  const auto index = static_cast<std::size_t>(kind);
  return index < narrow.size() ? narrow[index] : integer_range<std::int64_t>;
}

const char* name_of(ValueKind kind) {
  static constexpr std::array names{"bool",   "int8",    "uint8",  "int16", "uint16", "int32",
                                    "uint32", "int64",   "uint64", "float", "double", "EntityId",
                                    "enum",   "string",  "struct", "array", "vector", "optional",
                                    "map",    "variant", "adapted"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace tickwire::detail
