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
    void* memory = ::operator new(type.size, std::align_val_t{type.align});
    try {
      from ? type.copy(memory, from) : type.construct(memory);
    } catch (...) {
      ::operator delete(memory, std::align_val_t{type.align});
      throw;
    }
    object_.reset(memory);
  }

  void* get() { return object_.get(); }
  const void* get() const { return object_.get(); }

 private:
  struct Destroy {
    const ComponentType* type;

    void operator()(void* object) const {
      type->destroy(object);
      ::operator delete(object, std::align_val_t{type->align});
    }
  };

  std::unique_ptr<void, Destroy> object_;
};

}  // namespace tickwire::detail
