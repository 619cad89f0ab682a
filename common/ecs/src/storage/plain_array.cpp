#include "tickwire/detail/plain_array.hpp"

#include <cstdint>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace tickwire::detail {

void* grow_array(void* array, std::size_t bytes) {
  void* grown = std::realloc(array, bytes);
  if (grown == nullptr) throw std::bad_alloc();
#ifdef __linux__
  // In small pages, most random reads of a large array also miss the address translation cache.
  // The advice covers all the pages that the array touches, since a split mapping cannot grow in
  // place. Nothing depends on its being taken.
  constexpr std::size_t large_bytes = std::size_t{4} << 20U;
  if (bytes >= large_bytes) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(grown) % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    madvise(static_cast<char*>(grown) - offset, offset + bytes, MADV_HUGEPAGE);
  }
#endif
  return grown;
}

}  // namespace tickwire::detail
