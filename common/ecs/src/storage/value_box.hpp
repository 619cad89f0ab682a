#pragma once

#include <cstring>
#include <new>
#include <utility>

#include "tickwire/detail/attributes.hpp"
#include "tickwire/detail/component_type.hpp"

namespace tickwire::detail {

/// Move-constructs a value into raw memory.
TICKWIRE_ALWAYS_INLINE void move_value(const ComponentType& type, void* to, void* from) {
  if (!type.trivial) return type.move(to, from);
  // A copy of a known size is one instruction, and any other is a call.
  if (type.size == 8) {
    std::memcpy(to, from, 8);
  } else if (type.size == 4) {
    std::memcpy(to, from, 4);
  } else if (type.size == 12) {
    std::memcpy(to, from, 12);
  } else if (type.size == 16) {
    std::memcpy(to, from, 16);
  } else {
    std::memcpy(to, from, type.size);
  }
}

TICKWIRE_ALWAYS_INLINE void destroy_value(const ComponentType& type, void* value) {
  if (!type.trivial) type.destroy(value);
}

/// Moves a value into raw memory, and leaves raw memory behind.
TICKWIRE_ALWAYS_INLINE void relocate_value(const ComponentType& type, void* to, void* from) {
  move_value(type, to, from);
  destroy_value(type, from);
}

inline std::byte* allocate_values(const ComponentType& type, std::size_t count) {
  return static_cast<std::byte*>(::operator new(count * type.size, std::align_val_t{type.align}));
}

inline void free_values(const ComponentType& type, void* values) {
  ::operator delete(values, std::align_val_t{type.align});
}

/// Owns one value on the heap, or none. The type's description must outlive it.
class ValueBox {
 public:
  ValueBox() = default;
  /// Moves from `from`, or value-initializes if that is null.
  ValueBox(const ComponentType& type, void* from) : type_(&type), value_(allocate_values(type, 1)) {
    if (from != nullptr) {
      move_value(type, value_, from);
      return;
    }
    try {
      type.construct(value_);
    } catch (...) {
      free_values(type, value_);
      throw;
    }
  }
  static ValueBox copy_of(const ComponentType& type, const void* from) {
    ValueBox box;
    void* value = allocate_values(type, 1);
    try {
      type.copy(value, from);
    } catch (...) {
      free_values(type, value);
      throw;
    }
    box.type_ = &type;
    box.value_ = value;
    return box;
  }
  ValueBox(ValueBox&& other) noexcept
      : type_(other.type_), value_(std::exchange(other.value_, nullptr)) {}
  ValueBox& operator=(ValueBox&& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~ValueBox() {
    if (value_ == nullptr) return;
    destroy_value(*type_, value_);
    free_values(*type_, value_);
  }

  void* get() const { return value_; }

 private:
  const ComponentType* type_ = nullptr;
  void* value_ = nullptr;
};

}  // namespace tickwire::detail
