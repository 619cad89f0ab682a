// A tick visits thousands of small objects, of which few are still in the cache since the last. To
// wait for each in turn costs more than the work on them, so loops ask for them ahead of time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace tickwire::detail {

/// Starts to fetch these bytes into the cache. The address need not be valid.
inline void fetch_early([[maybe_unused]] const void* address,
                        [[maybe_unused]] std::size_t bytes = 1) {
#ifdef __GNUC__
  constexpr std::size_t line = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  for (std::size_t offset = 0; offset < bytes; offset += line) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not be moved past its object.
    __builtin_prefetch(reinterpret_cast<const void*>(first + offset));
    // g++ would otherwise drop a function that does nothing else.
    __asm__ volatile("");
  }
#endif
}

/// Calls the last of the `stages` for each item. The others fetch: each is called for an item a
/// little before the next stage is, which can then follow the pointers in what was fetched.
template <class Items, class... Stages>
void each_fetched(Items&& items, const Stages&... stages) {
  constexpr std::size_t ahead = 2;
  const std::size_t count = std::size(items);
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t at = i + ahead * sizeof...(Stages);
    (((at -= ahead) < count ? stages(items[at]) : void()), ...);
  }
}

}  // namespace tickwire::detail
