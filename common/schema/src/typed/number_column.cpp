#include "schema/typed/number_column.hpp"

#include <cstring>

#include "tickwire/error.hpp"

#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

/// Calls `visit` with a value of the integer type that `storage` has in memory.
template <class Visit>
void with_integer_type(ValueKind storage, const Visit& visit) {
  switch (storage) {
    case ValueKind::boolean:
    case ValueKind::uint8:
      return visit(std::uint8_t{});
    case ValueKind::int8:
      return visit(std::int8_t{});
    case ValueKind::int16:
      return visit(std::int16_t{});
    case ValueKind::uint16:
      return visit(std::uint16_t{});
    case ValueKind::int32:
      return visit(std::int32_t{});
    case ValueKind::uint32:
      return visit(std::uint32_t{});
    default:
      return visit(std::int64_t{});
  }
}

[[noreturn]] void throw_does_not_fit(Scalar wire, std::int64_t lane, ValueKind storage) {
  std::string text;
  if (is_real(wire.kind)) {
    append_json_number(wire.to_double(lane), text);
  } else {
    text = wire.kind == ValueKind::uint64 ? std::to_string(static_cast<std::uint64_t>(lane))
                                          : std::to_string(lane);
  }
  throw Error(text + " is out of range for " + name_of(storage));
}

// Everything is passed by value, so that the compiler need not reload it after each store.
template <class Stored, class Convert>
void gather_column(const void* const* objects, std::size_t offset, std::size_t count,
                   std::int64_t* lanes, std::size_t stride, Convert to_lane) {
  for (std::size_t i = 0; i < count; ++i) {
    Stored value;
    std::memcpy(&value, byte_offset(objects[i], offset), sizeof value);
    lanes[i * stride] = to_lane(value);
  }
}

template <class Convert>
void scatter_column(const std::int64_t* lanes, std::size_t stride, std::size_t count,
                    void* const* objects, std::size_t offset, Convert from_lane) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = from_lane(lanes[i * stride]);
    std::memcpy(byte_offset(objects[i], offset), &value, sizeof value);
  }
}

}  // namespace

void NumberColumn::read(const void* const* objects, std::size_t count, std::int64_t* lanes,
                        std::size_t stride) const {
  const auto gather = [&]<class Stored>(Stored, auto to_lane) {
    gather_column<Stored>(objects, offset, count, lanes, stride, to_lane);
  };
  const auto gather_reals = [&](auto real) {
    if (!wire.precision) return gather(real, [](auto value) { return exact_lane(value); });
    gather(real, [precision = wire.precision](double value) { return precision.to_lane(value); });
  };
  if (storage == ValueKind::float32) return gather_reals(float{});
  if (storage == ValueKind::float64) return gather_reals(double{});
  with_integer_type(storage, [&](auto integer) {
    gather(integer, [](auto value) { return std::int64_t{value}; });
  });
}

void NumberColumn::write(const std::int64_t* lanes, std::size_t stride, std::size_t count,
                         void* const* objects) const {
  const auto scatter = [&](auto from_lane) {
    scatter_column(lanes, stride, count, objects, offset, from_lane);
  };
  if (storage == ValueKind::float64) {
    return scatter([from = wire](std::int64_t lane) { return from.to_double(lane); });
  }
  if (storage == ValueKind::float32) {
    if (wire.kind == storage && !wire.precision) {
      return scatter([](std::int64_t lane) { return exact_float(lane); });
    }
    return scatter([from = wire](std::int64_t lane) {
      const double value = from.to_double(lane);
      if (!fits_float(value) && std::isfinite(value)) [[unlikely]] {
        throw_does_not_fit(from, lane, ValueKind::float32);
      }
      return static_cast<float>(value);
    });
  }
  LaneRange range = range_of(storage);
  // A negative lane means one thing in a uint64 and another elsewhere. An enum's can be either.
  if (wire.kind != ValueKind::enumeration &&
      (wire.kind == ValueKind::uint64) != (storage == ValueKind::uint64)) {
    range.min = 0;
  }
  with_integer_type(storage, [&]<class Stored>(Stored) {
    scatter([this, range](std::int64_t lane) {
      if (!range.holds(lane)) [[unlikely]]
        throw_does_not_fit(wire, lane, storage);
      return static_cast<Stored>(lane);
    });
  });
}

}  // namespace tickwire::detail
