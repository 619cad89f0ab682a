#pragma once

#include <cstdint>

namespace tickwire::detail {

/// How a room's buffer of one player's inputs stands, as in v1::Tick.
struct InputLevel {
  std::uint32_t waiting = 0;
  std::uint32_t owed = 0;
  std::uint32_t starved = 0;
};

}  // namespace tickwire::detail
