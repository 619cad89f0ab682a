#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <span>

#include "tickwire/schema.hpp"

namespace tickwire::detail {

/// What `angle`, `quaternion` or `snap_over` said of a field.
struct FieldMotion {
  const FieldInfo* field;
  MotionKind kind;
  double amount;
};

/// Sets `out`, a constructed object distinct from both, to `a` at t = 0 and to `b` at t = 1.
/// Floats and integers are interpolated, also inside structs, arrays, adapted types and optionals
/// that both have. All else, and a number that is not finite at both ends, is `a` until t = 1.
/// So is the whole object if a field of `motions` snaps, in the `ticks` that lie between the two.
void blend(const TypeInfo& type, std::span<const FieldMotion> motions, const void* a, const void* b,
           double t, void* out, double ticks = 1);

using Reals = boost::container::small_vector<double, 8>;

/// The way from `a` to `b`, for each float and double that lies at a fixed place. Angles and
/// quaternions go the short way. A number that is not finite has 0, and so have all if one snaps.
Reals way_between(const TypeInfo& type, std::span<const FieldMotion> motions, const void* a,
                  const void* b, double ticks = 1);
/// Moves an object so many times along such a way.
void displace(const TypeInfo& type, std::span<const FieldMotion> motions, const Reals& way,
              double times, void* object);

/// Sets `out` to the last of three values that lie `ticks` apart, carried on for `t` times that
/// long. Each number keeps the lesser of its two speeds, so one that jumped or turned stands still.
void extrapolate(const TypeInfo& type, std::span<const FieldMotion> motions,
                 const std::array<const void*, 3>& values, double t, void* out, double ticks);

}  // namespace tickwire::detail
