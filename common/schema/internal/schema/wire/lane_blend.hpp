// The arithmetic of moving between two values, on lanes. The typed `blend` uses it too.
#pragma once

#include <cstdint>
#include <span>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// A number `t` of the way from one lane to another. Neither has a precision. Whatever is no
/// integer, and no real that is finite at both ends, stays `from`.
std::int64_t blend_lane(ValueKind kind, std::int64_t from, std::int64_t to, double t);

/// Whether a change over so many ticks is past what `snap_over` allows for each.
bool is_jump(std::span<const double> from, std::span<const double> to, double most, double ticks);

/// Turns `from`, an angle or a quaternion, `t` of the short way to `to`. Returns false if the
/// result is not to be used, because they are equal or it is not finite.
bool turn_towards(MotionKind kind, double full_turn, std::span<double> from,
                  std::span<const double> to, double t);

/// As the typed `blend`, for rows of a type's lanes that have no precision, and 0 < t < 1.
void blend_lanes(const WireType& type, const std::int64_t* from, const std::int64_t* to, double t,
                 double ticks, std::int64_t* out);

}  // namespace tickwire::detail
