#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

#include "tickwire/detail/component_type.hpp"

namespace tickwire::detail {

/// Components of one type on their way into or out of a registry: an array with a fixed capacity.
class StagedValues {
 public:
  StagedValues(const ComponentType& type, std::size_t capacity)
      : type_(type),
        values_(static_cast<std::byte*>(
            ::operator new(capacity * type.size, std::align_val_t{type.align}))) {}
  StagedValues(StagedValues&& other) noexcept
      : type_(other.type_),
        values_(std::exchange(other.values_, nullptr)),
        size_(std::exchange(other.size_, 0)) {}
  StagedValues& operator=(StagedValues&&) = delete;
  ~StagedValues() {
    for (std::size_t i = 0; i < size_ && !type_.trivial; ++i) type_.destroy(at(i));
    ::operator delete(values_, std::align_val_t{type_.align});
  }

  const ComponentType& type() const { return type_; }
  std::size_t size() const { return size_; }
  void* at(std::size_t index) const { return values_ + (index * type_.size); }

  void* add_default() {
    type_.construct(at(size_));
    return at(size_++);
  }
  void add_moved(void* from) { type_.move(at(size_++), from); }
  void add_copies(const void* from, std::size_t count) {
    if (type_.trivial) {
      std::memcpy(at(size_), from, count * type_.size);
      size_ += count;
      return;
    }
    for (std::size_t i = 0; i < count; ++i, ++size_) {
      type_.copy(at(size_), static_cast<const std::byte*>(from) + (i * type_.size));
    }
  }

  /// Replaces the constructed object `to`.
  void move_out(std::size_t index, void* to) {
    type_.destroy(to);
    type_.move(to, at(index));
  }

 private:
  ComponentType type_;
  std::byte* values_;
  std::size_t size_ = 0;
};

}  // namespace tickwire::detail
