#include "schema/typed/blend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "schema/typed/object_visitor.hpp"
#include "schema/wire/lane_blend.hpp"

namespace tickwire::detail {
namespace {

void blend_numbers(ValueKind kind, const void* a, const void* b, double t, void* out) {
  const NumberColumn column{0, kind, {kind, {}}};
  std::int64_t from = 0;
  std::int64_t to = 0;
  column.read(&a, 1, &from, 1);
  column.read(&b, 1, &to, 1);
  from = blend_lane(kind, from, to, t);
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

enum class Numbers : std::uint8_t { reals, all };

/// Appends those at fixed places.
void read_numbers(const TypeInfo& type, const void* object, Numbers wanted, Reals& reals) {
  read_unadapted(type, object, [&](const TypeInfo& plain, const void* value) {
    for_each_fixed_part(plain, 0, [&](const TypeInfo& part, std::size_t at) {
      const void* number = byte_offset(value, at);
      if (part.kind == ValueKind::adapted) return read_numbers(part, number, wanted, reals);
      if (!is_real(part.kind) && !(wanted == Numbers::all && is_integer(part.kind))) return;
      const NumberColumn column{0, part.storage, {part.storage, {}}};
      std::int64_t lane = 0;
      column.read(&number, 1, &lane, 1);
      reals.push_back(column.wire.to_double(lane));
    });
  });
}

/// Replaces the floats and doubles at fixed places, and leaves all else.
void write_reals(const TypeInfo& type, const double*& reals, void* object) {
  for_each_fixed_part(type, 0, [&](const TypeInfo& part, std::size_t at) {
    void* place = byte_offset(object, at);
    if (part.kind == ValueKind::adapted) {
      part.read(place, [&](const void* old, const void*, std::size_t) {
        part.add(place, 0, [&](void* item, void*, std::size_t) {
          part.item().assign(item, old);
          write_reals(part.item(), reals, item);
        });
      });
    } else if (is_real(part.kind)) {
      const NumberColumn column{0, part.storage, {part.storage, {}}};
      const std::int64_t lane = column.wire.from_real(*reals++);
      column.write(&lane, 1, 1, &place);
    }
  });
}

Reals reals_of(const FieldMotion& motion, const void* object) {
  Reals reals;
  read_numbers(motion.field->type(), byte_offset(object, motion.field->offset), Numbers::all,
               reals);
  return reals;
}

Reals reals_in(const TypeInfo& type, const void* object) {
  Reals reals;
  read_numbers(type, object, Numbers::reals, reals);
  return reals;
}

/// Where a motion's field begins among `reals_in`.
std::size_t first_real(const TypeInfo& type, const FieldMotion& motion, const void* object) {
  Reals before;
  for (const FieldInfo* field = type.fields.data(); field != motion.field; ++field) {
    read_numbers(field->type(), byte_offset(object, field->offset), Numbers::reals, before);
  }
  return before.size();
}

bool field_snaps(const FieldMotion& motion, const void* a, const void* b, double ticks) {
  if (motion.kind != MotionKind::snap) return false;
  const Reals from = reals_of(motion, a);
  const Reals to = reals_of(motion, b);
  return is_jump({from.data(), from.size()}, {to.data(), to.size()}, motion.amount, ticks);
}

bool snaps(std::span<const FieldMotion> motions, const void* a, const void* b, double ticks) {
  return std::ranges::any_of(
      motions, [&](const FieldMotion& each) { return field_snaps(each, a, b, ticks); });
}

void turn(const FieldMotion& motion, const void* a, const void* b, double t, void* out) {
  Reals from = reals_of(motion, a);
  const Reals to = reals_of(motion, b);
  if (!turn_towards(motion.kind, motion.amount, {from.data(), from.size()}, {to.data(), to.size()},
                    t))
    return;
  const double* reals = from.data();
  write_reals(motion.field->type(), reals, byte_offset(out, motion.field->offset));
}

}  // namespace

void blend(const TypeInfo& type, std::span<const FieldMotion> motions, const void* a, const void* b,
           double t, void* out, double ticks) {
  type.assign(out, t >= 1 ? b : a);
  if (!(t > 0 && t < 1) || snaps(motions, a, b, ticks)) return;
  for_each_fixed_part(type, 0, [&](const TypeInfo& part, std::size_t at) {
    blend_part(part, byte_offset(a, at), byte_offset(b, at), t, byte_offset(out, at));
  });
  for (const FieldMotion& motion : motions) {
    if (motion.kind != MotionKind::snap) turn(motion, a, b, t, out);
  }
}

Reals way_between(const TypeInfo& type, std::span<const FieldMotion> motions, const void* a,
                  const void* b, double ticks) {
  const Reals from = reals_in(type, a);
  Reals way = reals_in(type, b);
  if (snaps(motions, a, b, ticks)) way = from;
  for (const FieldMotion& motion : motions) {
    if (motion.kind == MotionKind::snap) continue;
    const std::size_t first = first_real(type, motion, a);
    const std::size_t count = motion.kind == MotionKind::angle ? 1 : 4;
    take_short_way(motion.kind, motion.amount, {&from[first], count}, {&way[first], count});
  }
  for (std::size_t i = 0; i < way.size(); ++i) {
    way[i] = std::isfinite(way[i] - from[i]) ? way[i] - from[i] : 0;
  }
  return way;
}

void displace(const TypeInfo& type, std::span<const FieldMotion> motions, const Reals& way,
              double times, void* object) {
  Reals reals = reals_in(type, object);
  for (std::size_t i = 0; i < reals.size(); ++i) reals[i] += way[i] * times;
  for (const FieldMotion& motion : motions) {
    if (motion.kind != MotionKind::quaternion) continue;
    normalize({&reals[first_real(type, motion, object)], 4});
  }
  const double* next = reals.data();
  write_reals(type, next, object);
}

void extrapolate(const TypeInfo& type, std::span<const FieldMotion> motions,
                 const std::array<const void*, 3>& values, double t, void* out, double ticks) {
  const Reals earlier = way_between(type, motions, values[0], values[1], ticks);
  Reals way = way_between(type, motions, values[1], values[2], ticks);
  for (std::size_t i = 0; i < way.size(); ++i) {
    way[i] = std::clamp(way[i], std::min(earlier[i], 0.0), std::max(earlier[i], 0.0));
  }
  type.assign(out, values[2]);
  displace(type, motions, way, t, out);
}

}  // namespace tickwire::detail
