#pragma once

#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace tickwire::detail {

/// `realloc` for an array that is read in random order. It throws if there is no memory.
void* grow_array(void* array, std::size_t bytes);

/// A vector of integers that grows with realloc, which need not copy a large array or touch its
/// pages again.
template <class T>
class PlainArray {
  static_assert(std::is_integral_v<T>);

 public:
  PlainArray() = default;
  PlainArray(const PlainArray&) = delete;
  PlainArray& operator=(const PlainArray&) = delete;
  ~PlainArray() { std::free(items_); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return items_; }
  T& operator[](std::size_t i) const { return items_[i]; }
  T& back() const { return items_[size_ - 1]; }

  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + 1);
    items_[size_++] = item;
  }
  void pop_back() { --size_; }
  /// New items are zero.
  void resize(std::size_t size) {
    if (size > capacity_) grow(size);
    if (size > size_) std::memset(items_ + size_, 0, (size - size_) * sizeof(T));
    size_ = size;
  }

 private:
  void grow(std::size_t least) {
    const std::size_t capacity = least > 2 * capacity_ ? least : 2 * capacity_;
    items_ = static_cast<T*>(grow_array(items_, capacity * sizeof(T)));
    capacity_ = capacity;
  }

  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace tickwire::detail
