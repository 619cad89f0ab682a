#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "client/session/rate_meter.hpp"

namespace tickwire::detail {

/// Estimates the round trip and the server's clock from when pongs and ticks arrive. No time that
/// it gives is earlier than one that it gave before, unless the ticks themselves have gone back.
class ServerClock {
 public:
  void set_tick_rate(double rate) {
    if (rate != rates_.stated()) rates_ = RateMeter(rate);
  }
  /// As Welcome.far_period.
  void set_far_period(std::uint64_t ticks) {
    far_delay_ = ticks > 0 ? static_cast<double>(ticks - 1) : 0;
  }
  /// While no further tick is to be expected on time, nothing runs past the last one.
  void set_running(bool running) { running_ = running; }
  void pong_arrived(std::chrono::microseconds round_trip);
  /// After a `jump`, earlier ticks say nothing about this one.
  void tick_arrived(std::uint64_t tick, std::uint32_t stride, TimePoint at, bool jump);
  /// Before the tick of a seek or a rollback.
  void start_over();

  /// The ticks that come in a second.
  double rate() const { return rates_.rate(); }
  std::chrono::microseconds round_trip() const {
    return round_trip_.value_or(std::chrono::microseconds());
  }
  /// How far the mirror was behind when the last pong came, which had queued with the ticks.
  std::chrono::duration<double> lag() const;
  /// In ticks.
  double server_time(TimePoint now) const;
  /// The time to draw at. While a tick is late, it goes a little past the last one.
  double picture_time(TimePoint now) const;
  /// The same, but never past the last tick.
  double render_time(TimePoint now) const;
  /// How far the time to draw at is meant to be behind the ticks that arrive.
  std::chrono::duration<double> render_delay() const;

 private:
  double last_tick() const { return static_cast<double>(tick_.value_or(0)); }
  double arriving_now(TimePoint now) const;
  double delay_in_ticks() const;
  double oldest_render_time() const;

  RateMeter rates_;
  bool running_ = true;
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
  // The picture's time goes on from here, so that a new estimate never makes it jump.
  double pictured_at_arrival_ = 0;
  // The latest answers. A tick can be read well after it has arrived, and after one was given.
  mutable double told_server_time_ = 0;
  mutable double told_picture_time_ = 0;
};

}  // namespace tickwire::detail
