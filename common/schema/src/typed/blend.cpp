#include "schema/typed/blend.hpp"

#include <cmath>

#include "schema/typed/object_visitor.hpp"

namespace tickwire::detail {
namespace {

/// Works on the distance between the two, so that no 64-bit value loses digits or overflows.
std::int64_t blend_integers(std::int64_t a, std::int64_t b, bool is_unsigned, double t) {
  const auto from = static_cast<std::uint64_t>(a);
  const auto to = static_cast<std::uint64_t>(b);
  const bool rising = is_unsigned ? from < to : a < b;
  const std::uint64_t distance = rising ? to - from : from - to;
  const double wanted = std::round(static_cast<double>(distance) * t);
  const std::uint64_t moved =
      wanted < static_cast<double>(distance) ? static_cast<std::uint64_t>(wanted) : distance;
  return static_cast<std::int64_t>(rising ? from + moved : from - moved);
}

void blend_numbers(ValueKind kind, const void* a, const void* b, double t, void* out) {
  const NumberColumn column{0, kind, {kind, {}}};
  std::int64_t from = 0;
  std::int64_t to = 0;
  column.read(&a, 1, &from, 1);
  column.read(&b, 1, &to, 1);
  if (is_integer(kind)) {
    from = blend_integers(from, to, kind == ValueKind::uint64, t);
  } else {
    const double first = column.wire.to_double(from);
    const double last = column.wire.to_double(to);
    if (from == to || !std::isfinite(first) || !std::isfinite(last)) return;
    from = column.wire.from_real(std::lerp(first, last, t));
  }
  column.write(&from, 1, 1, &out);
}

/// For a part that is no struct or array. `out` already equals `a`.
void blend_part(const TypeInfo& type, const void* a, const void* b, double t, void* out) {
  if (is_real(type.kind) || is_integer(type.kind)) return blend_numbers(type.kind, a, b, t, out);
  if (type.kind != ValueKind::adapted && type.kind != ValueKind::optional) return;
  type.read(a, [&](const void* first, const void*, std::size_t) {
    type.read(b, [&](const void* last, const void*, std::size_t) {
      type.add(out, 0,
               [&](void* item, void*, std::size_t) { blend(type.item(), first, last, t, item); });
    });
  });
}

}  // namespace

void blend(const TypeInfo& type, const void* a, const void* b, double t, void* out) {
  type.assign(out, t >= 1 ? b : a);
  if (!(t > 0 && t < 1)) return;
  for_each_fixed_part(type, 0, [&](const TypeInfo& part, std::size_t at) {
    blend_part(part, byte_offset(a, at), byte_offset(b, at), t, byte_offset(out, at));
  });
}

}  // namespace tickwire::detail
