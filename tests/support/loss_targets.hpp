// What repair has to achieve, for ticks at 60 Hz.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <ostream>

namespace tickwire::test {

struct LossTarget {
  const char* name;
  /// Each way.
  double loss;
  std::chrono::milliseconds burst;
  std::chrono::milliseconds round_trip;
  /// Delay beyond the one-way trip, at the 99th percentile, in milliseconds: for QUIC at most, and
  /// for TCP in an independent simulation with ticks of 420 bytes.
  double quic_delay;
  double tcp_delay;
  /// QUIC's bytes over those of TCP on a clean link, and the same for ticks of 6,000 bytes.
  double bytes;
  double bytes_of_large_ticks;

  double bytes_for(std::size_t tick_bytes) const {
    return tick_bytes == 6000 ? bytes_of_large_ticks : bytes;
  }
  friend std::ostream& operator<<(std::ostream& out, const LossTarget& target) {
    return out << target.name;
  }
};

inline const std::array<LossTarget, 5>& loss_targets() {
  using namespace std::chrono_literals;
  static constexpr std::array<LossTarget, 5> targets{{
      {"Clean", 0, 0ms, 100ms, 0, 0, 1.15, 1.15},
      {"OnePercent", 0.01, 0ms, 50ms, 20, 83, 2, 2},
      {"FivePercent", 0.05, 0ms, 100ms, 35, 233, 2.1, 1.5},
      {"TenPercent", 0.1, 0ms, 200ms, 85, 633, 2.2, 2.2},
      {"Bursts", 0.05, 30ms, 100ms, 150, 233, 2.2, 2.2},
  }};
  return targets;
}

}  // namespace tickwire::test
