#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

namespace tickwire::detail {

/// What /healthz and /stats report.
struct ServerStatus {
  enum class Phase { running, held, stopping };

  static constexpr std::size_t most_tick_times = 600;

  void count_tick(std::chrono::nanoseconds took) {
    ++ticks;
    if (tick_times.size() == most_tick_times) tick_times.pop_front();
    tick_times.push_back(took);
  }

  Phase phase = Phase::running;
  std::optional<double> tick_rate;
  std::uint64_t ticks = 0;
  /// Oldest first.
  std::deque<std::chrono::nanoseconds> tick_times;
  /// Connections that carry a session, over any transport.
  std::size_t clients = 0;
};

}  // namespace tickwire::detail
