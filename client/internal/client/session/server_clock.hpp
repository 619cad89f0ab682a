#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// Estimates the round trip and the server's clock from when pongs and ticks arrive.
class ServerClock {
 public:
  void set_tick_rate(double rate) { rate_ = rate; }
  /// As Welcome.far_period.
  void set_far_period(std::uint64_t ticks) {
    far_delay_ = ticks > 0 ? static_cast<double>(ticks - 1) : 0;
  }
  void pong_arrived(std::chrono::microseconds round_trip);
  /// After a `jump`, earlier ticks say nothing about this one.
  void tick_arrived(std::uint64_t tick, std::uint32_t stride, TimePoint at, bool jump);

  std::chrono::microseconds round_trip() const {
    return round_trip_.value_or(std::chrono::microseconds());
  }
  /// How far the mirror was behind when the last pong came, which had queued with the ticks.
  std::chrono::duration<double> lag() const;
  /// In ticks.
  double server_time(TimePoint now) const;
  double render_time(TimePoint now) const;

 private:
  double arriving_now(TimePoint now) const;
  double oldest_render_time() const;
  double ideal_render_time(TimePoint now) const;

  double rate_ = 0;
  std::optional<std::chrono::microseconds> round_trip_;
  std::chrono::microseconds last_round_trip_{};
  std::chrono::microseconds least_round_trip_{};
  // The ticks by which thinning and far cells make the next value later than it would be.
  double stride_delay_ = 0;
  double far_delay_ = 0;
  // The tick that was last seen and when, how early that was against the usual, and by how much
  // arrivals usually stray. The last two are in ticks.
  std::optional<std::uint64_t> tick_;
  TimePoint arrived_at_;
  double earliness_ = 0;
  double jitter_ = 0;
  // The render time goes on from here, so that a new estimate never makes it jump.
  double rendered_at_arrival_ = 0;
};

}  // namespace tickwire::detail
