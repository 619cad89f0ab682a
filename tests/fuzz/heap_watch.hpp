#pragma once

#include <cstddef>

namespace tickwire::fuzz {

/// While it exists, it is a finding if the heap grows by more than `most_bytes`. libFuzzer's own
/// limits see only one allocation, or the whole process once a second.
class HeapWatch {
 public:
  explicit HeapWatch(std::size_t most_bytes);
  HeapWatch(const HeapWatch&) = delete;
  HeapWatch& operator=(const HeapWatch&) = delete;
  ~HeapWatch();
};

}  // namespace tickwire::fuzz
