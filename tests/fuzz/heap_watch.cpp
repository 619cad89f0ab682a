#include "heap_watch.hpp"

#include <sanitizer/allocator_interface.h>

#include "target.hpp"

namespace tickwire::fuzz {
namespace {

// Readers work on the thread that calls them.
thread_local bool heap_watched = false;
thread_local std::ptrdiff_t heap_credit = 0;

void note_allocation(const volatile void*, std::size_t size) {
  if (!heap_watched) return;
  heap_credit -= static_cast<std::ptrdiff_t>(size);
  if (heap_credit >= 0) return;
  heap_watched = false;
  require(false, "the input took far more memory than the limit");
}

void note_release(const volatile void* block) {
  if (!heap_watched) return;
  heap_credit += static_cast<std::ptrdiff_t>(__sanitizer_get_allocated_size_fast(block));
}

}  // namespace

HeapWatch::HeapWatch(std::size_t most_bytes) {
  static const int hooks = __sanitizer_install_malloc_and_free_hooks(note_allocation, note_release);
  require(hooks != 0, "the heap cannot be watched");
  heap_credit = static_cast<std::ptrdiff_t>(most_bytes);
  heap_watched = true;
}

HeapWatch::~HeapWatch() { heap_watched = false; }

}  // namespace tickwire::fuzz
