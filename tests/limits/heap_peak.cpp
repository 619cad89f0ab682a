#include "heap_peak.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local std::ptrdiff_t heap_held = 0;
thread_local std::ptrdiff_t heap_peak = 0;
thread_local std::size_t heap_allocations = 0;

}  // namespace

std::size_t tickwire::test::heap_peak_of(const std::function<void()>& action) {
  heap_held = heap_peak = 0;
  action();
  return static_cast<std::size_t>(heap_peak);
}

std::size_t tickwire::test::allocations_of(const std::function<void()>& action) {
  heap_allocations = 0;
  action();
  return heap_allocations;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++heap_allocations;
  void* memory = std::malloc(size == 0 ? 1 : size);
  heap_held += static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
  heap_peak = std::max(heap_peak, heap_held);
  return memory;
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  heap_held -= static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
