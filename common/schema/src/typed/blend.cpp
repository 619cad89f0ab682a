#include "schema/typed/blend.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>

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
      type.add(out, 0, [&](void* item, void*, std::size_t) {
        blend(type.item(), {}, first, last, t, item);
      });
    });
  });
}

using Reals = boost::container::small_vector<double, 4>;

/// Of a type that holds only numbers.
void read_reals(const TypeInfo& type, const void* object, Reals& reals) {
  read_unadapted(type, object, [&](const TypeInfo& plain, const void* value) {
    for_each_fixed_part(plain, 0, [&](const TypeInfo& part, std::size_t at) {
      const void* number = byte_offset(value, at);
      if (part.kind == ValueKind::adapted) return read_reals(part, number, reals);
      const NumberColumn column{0, part.storage, {part.storage, {}}};
      std::int64_t lane = 0;
      column.read(&number, 1, &lane, 1);
      reals.push_back(column.wire.to_double(lane));
    });
  });
}

/// Of a type that holds only floats and doubles.
void write_reals(const TypeInfo& type, const double*& reals, void* object) {
  write_unadapted(type, object, [&](const TypeInfo& plain, void* value) {
    for_each_fixed_part(plain, 0, [&](const TypeInfo& part, std::size_t at) {
      void* number = byte_offset(value, at);
      if (part.kind == ValueKind::adapted) return write_reals(part, reals, number);
      const NumberColumn column{0, part.storage, {part.storage, {}}};
      const std::int64_t lane = column.wire.from_real(*reals++);
      column.write(&lane, 1, 1, &number);
    });
  });
}

Reals reals_of(const FieldMotion& motion, const void* object) {
  Reals reals;
  read_reals(motion.field->type(), byte_offset(object, motion.field->offset), reals);
  return reals;
}

bool snaps(const FieldMotion& motion, const void* a, const void* b, double ticks) {
  if (motion.kind != MotionKind::snap) return false;
  const Reals from = reals_of(motion, a);
  const Reals to = reals_of(motion, b);
  double squares = 0;
  for (std::size_t i = 0; i < from.size(); ++i) squares += (to[i] - from[i]) * (to[i] - from[i]);
  return std::sqrt(squares) > motion.amount * ticks;
}

/// Moves `from` along the shorter arc, at a steady rate.
void slerp(Reals& from, const Reals& to, double t) {
  const double dot = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double arc = std::acos(std::min(std::abs(dot), 1.0));
  const auto weight = [&](double part) {
    return arc < 1e-6 ? part : std::sin(part * arc) / std::sin(arc);
  };
  for (std::size_t i = 0; i < from.size(); ++i) {
    from[i] = weight(1 - t) * from[i] + (dot < 0 ? -weight(t) : weight(t)) * to[i];
  }
}

void turn(const FieldMotion& motion, const void* a, const void* b, double t, void* out) {
  Reals from = reals_of(motion, a);
  const Reals to = reals_of(motion, b);
  if (from == to) return;
  if (motion.kind == MotionKind::angle) {
    from[0] += t * std::remainder(to[0] - from[0], motion.amount);
  } else {
    slerp(from, to, t);
  }
  if (!std::ranges::all_of(from, [](double real) { return std::isfinite(real); })) return;
  const double* reals = from.data();
  write_reals(motion.field->type(), reals, byte_offset(out, motion.field->offset));
}

}  // namespace

void blend(const TypeInfo& type, std::span<const FieldMotion> motions, const void* a, const void* b,
           double t, void* out, double ticks) {
  type.assign(out, t >= 1 ? b : a);
  if (!(t > 0 && t < 1)) return;
  if (std::ranges::any_of(motions,
                          [&](const FieldMotion& each) { return snaps(each, a, b, ticks); })) {
    return;
  }
  for_each_fixed_part(type, 0, [&](const TypeInfo& part, std::size_t at) {
    blend_part(part, byte_offset(a, at), byte_offset(b, at), t, byte_offset(out, at));
  });
  for (const FieldMotion& motion : motions) {
    if (motion.kind != MotionKind::snap) turn(motion, a, b, t, out);
  }
}

}  // namespace tickwire::detail
