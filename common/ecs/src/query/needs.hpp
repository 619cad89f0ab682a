#pragma once

#include "storage/storage.hpp"
#include "tickwire/detail/cursor.hpp"

namespace tickwire::detail {

inline Key name_of(const Need& need) {
  return need.name.data() == nullptr ? Key() : Key(need.name);
}

/// The pool of the component that a need names, or null.
inline Pool* pool_of(const Storage& storage, const Need& need) {
  if (need.type == nullptr) return nullptr;
  if (need.name.data() == nullptr) return storage.unnamed_pool(*need.type);
  return storage.find_pool(*need.type, need.name);
}

}  // namespace tickwire::detail
