#pragma once

#include <chrono>
#include <cstdint>

namespace tickwire::detail {

/// What is known of one client's connection. The default is for one that tells nothing.
struct LinkFigures {
  std::chrono::milliseconds lag{};
  std::chrono::milliseconds round_trip{};
  std::uint32_t stride = 1;

  friend bool operator==(const LinkFigures&, const LinkFigures&) = default;
};

}  // namespace tickwire::detail
