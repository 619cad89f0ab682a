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

/// Makes `to`, an angle or a quaternion, the equal one that is nearest to `from`.
void take_short_way(MotionKind kind, double full_turn, std::span<const double> from,
                    std::span<double> to);
/// Gives a quaternion the length 1, unless it has none.
void normalize(std::span<double> quaternion);

/// As the typed `blend`, for rows of a type's lanes that have no precision, and 0 < t < 1.
void blend_lanes(const WireType& type, const std::int64_t* from, const std::int64_t* to, double t,
                 double ticks, std::int64_t* out);
/// As the typed `way_between`, for such rows. It adds to `way`, which has a number for each lane.
void add_way_between(const WireType& type, const std::int64_t* from, const std::int64_t* to,
                     std::span<double> way);
/// As the typed `displace`, once.
void displace_lanes(const WireType& type, std::span<const double> way, std::int64_t* row);

}  // namespace tickwire::detail
