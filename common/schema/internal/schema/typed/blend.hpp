#pragma once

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

}  // namespace tickwire::detail
