#pragma once

#include "tickwire/detail/type_info.hpp"

namespace tickwire::detail {

/// Sets `out`, a constructed object distinct from both, to `a` at t = 0 and to `b` at t = 1.
/// Floats and integers are interpolated, also inside structs, arrays, adapted types and optionals
/// that both have. All else, and a number that is not finite at both ends, is `a` until t = 1.
void blend(const TypeInfo& type, const void* a, const void* b, double t, void* out);

}  // namespace tickwire::detail
