#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "tickwire/detail/pool.hpp"

namespace tickwire::detail {

/// Copies of the pools that a parallel system writes. While they are in place, every look-up finds
/// a copy, and only the system's own parameters reach the real values. It keeps its memory from one
/// run to the next.
class ValuesBefore {
 public:
  /// `type` can copy the pool's values. The pool must be settled. A second call does nothing.
  void put_in_place(Pool& pool, const ComponentType& type);
  /// Gives all the pools their values back.
  void withdraw();

  bool has(const Pool* pool) const;
  /// `value` is one of the real ones.
  void* copy_of(const Pool& pool, const void* value) const;

 private:
  struct Free {
    std::size_t align;
    void operator()(std::byte* memory) const { ::operator delete(memory, std::align_val_t{align}); }
  };
  struct Copy {
    Pool* pool = nullptr;
    std::byte* real = nullptr;
    std::unique_ptr<std::byte, Free> memory{nullptr, Free{1}};
    std::size_t bytes = 0;
  };

  // The first `used_` are in place.
  std::vector<Copy> copies_;
  std::size_t used_ = 0;
};

}  // namespace tickwire::detail
