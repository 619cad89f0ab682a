// Moves one number of many objects to or from one lane of many rows. These are the inner loops of
// replication: the choice of types is made once, outside them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schema/wire/lane.hpp"

namespace tickwire::detail {

/// Where a number lies in each object, and how it appears on the wire.
struct NumberColumn {
  std::size_t offset = 0;
  ValueKind storage = ValueKind::int64;
  Scalar wire;

  /// Writes `lanes[0]`, `lanes[stride]` and so on.
  void read(const void* const* objects, std::size_t count, std::int64_t* lanes,
            std::size_t stride) const;
  /// Throws if `storage` cannot hold one of them.
  void write(const std::int64_t* lanes, std::size_t stride, std::size_t count,
             void* const* objects) const;
};

/// So many objects and their rows stay in the first-level cache from one column to the next.
inline constexpr std::size_t column_block = 256;

inline const void* byte_offset(const void* object, std::size_t offset) {
  return static_cast<const char*>(object) + offset;
}
inline void* byte_offset(void* object, std::size_t offset) {
  return static_cast<char*>(object) + offset;
}

/// Calls `visit(type, object)` with what an adapted value converts to, or with any other as it is.
template <class Visit>
void read_unadapted(const TypeInfo& type, const void* object, const Visit& visit) {
  if (type.kind != ValueKind::adapted) return visit(type, object);
  type.read(object, [&](const void* item, const void*, std::size_t) {
    read_unadapted(type.item(), item, visit);
  });
}

/// The same, and what `visit` changes is converted back.
template <class Visit>
void write_unadapted(const TypeInfo& type, void* object, const Visit& visit) {
  if (type.kind != ValueKind::adapted) return visit(type, object);
  type.add(object, 0,
           [&](void* item, void*, std::size_t) { write_unadapted(type.item(), item, visit); });
}

}  // namespace tickwire::detail
