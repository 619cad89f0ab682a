#pragma once

#include <cstddef>
#include <functional>

namespace tickwire::test {

/// The most bytes that `action` held at once, of those that this thread got from operator new.
std::size_t heap_peak_of(const std::function<void()>& action);
/// How often `action` called operator new on this thread.
std::size_t allocations_of(const std::function<void()>& action);

}  // namespace tickwire::test
