#pragma once

#include <memory>
#include <new>

#include "tickwire/detail/component_type.hpp"

namespace tickwire::detail {

/// Owns one object of a type that is known only at run time.
class ErasedObject {
 public:
  /// A copy of `from`, or a default value if that is null.
  explicit ErasedObject(const ComponentType& type, const void* from = nullptr)
      : object_(nullptr, Destroy{&type}) {
    void* memory = allocate(type);
    try {
      from ? type.copy(memory, from) : type.construct(memory);
    } catch (...) {
      deallocate(memory, type);
      throw;
    }
    object_.reset(memory);
  }
  ErasedObject(const ErasedObject& other)
      : ErasedObject(*other.object_.get_deleter().type, other.get()) {}
  ErasedObject(ErasedObject&&) noexcept = default;
  ErasedObject& operator=(ErasedObject&&) noexcept = default;

  void* get() { return object_.get(); }
  const void* get() const { return object_.get(); }

 private:
  // The aligned forms cost twice as much.
  static bool is_over_aligned(const ComponentType& type) {
    return type.align > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  }
  static void* allocate(const ComponentType& type) {
    if (!is_over_aligned(type)) return ::operator new(type.size);
    return ::operator new(type.size, std::align_val_t(type.align));
  }
  static void deallocate(void* memory, const ComponentType& type) {
    if (!is_over_aligned(type)) return ::operator delete(memory);
    ::operator delete(memory, std::align_val_t(type.align));
  }

  struct Destroy {
    const ComponentType* type;

    void operator()(void* object) const {
      type->destroy(object);
      deallocate(object, *type);
    }
  };

  std::unique_ptr<void, Destroy> object_;
};

}  // namespace tickwire::detail
