#pragma once

#include <chrono>
#include <cstdint>

namespace tickwire::detail {

/// What a client does to its own QUIC packets, to play a bad link.
struct PacketFaults {
  /// The share that is lost, each way.
  double loss = 0;
  /// Added to those that come in.
  std::chrono::milliseconds latency{};
  std::uint64_t seed = 0;
};

}  // namespace tickwire::detail
