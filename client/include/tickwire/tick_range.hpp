#pragma once

#include <cstdint>

namespace tickwire {

/// The ticks at the start and at the end of a recording.
struct TickRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  friend bool operator==(const TickRange&, const TickRange&) = default;
};

}  // namespace tickwire
