#pragma once

#include <new>

#include "tickwire/detail/component_type.hpp"

namespace tickwire::detail {

/// Owns one object of a type that is known only at run time.
class ErasedObject {
 public:
  /// A copy of `from`, or a default value if that is null.
  explicit ErasedObject(const ComponentType& type, const void* from = nullptr)
      : type_(&type), object_(::operator new(type.size, std::align_val_t{type.align})) {
    try {
      from ? type.copy(object_, from) : type.construct(object_);
    } catch (...) {
      release();
      throw;
    }
  }
  ErasedObject(ErasedObject&& other) noexcept
      : type_(other.type_), object_(std::exchange(other.object_, nullptr)) {}
  ErasedObject& operator=(ErasedObject&& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~ErasedObject() {
    if (object_) type_->destroy(object_);
    release();
  }

  void* get() { return object_; }
  const void* get() const { return object_; }

 private:
  void release() { ::operator delete(object_, std::align_val_t{type_->align}); }

  const ComponentType* type_;
  void* object_;
};

}  // namespace tickwire::detail
