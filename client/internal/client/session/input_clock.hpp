#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "client/transport/client_transport.hpp"
#include "replication/state/input_level.hpp"

namespace tickwire::detail {

/// Says when a client owes the room its next input. It runs at the rate of the room's ticks, and up
/// to a tenth faster or slower until the room's buffer is just long enough for the link's jitter.
class InputClock {
 public:
  /// In inputs, counted from the start: number 1 is due once this is past 0.
  double time() const { return time_; }
  std::uint64_t sent() const { return sent_; }
  std::size_t unanswered() const { return on_the_way_.size(); }
  /// Whether the next one is due, or will be within so many ticks.
  bool is_due(double within = 0) const { return time_ + within > static_cast<double>(sent_); }
  TimePoint due_at(double rate) const;

  void advance(TimePoint now, double rate);
  /// In place of that, while no input can be sent or the room waits for each: exactly one is due.
  void make_one_due();
  /// `command` is its number among all the client's commands.
  void note_sent(std::uint64_t command);
  void note_tick(std::uint64_t acked, const InputLevel& level, std::uint32_t stride);

 private:
  struct Sent {
    std::uint64_t command;
    double shift;
  };

  double time_ = 0.5;
  std::optional<TimePoint> advanced_at_;
  std::uint64_t sent_ = 0;
  std::deque<Sent> on_the_way_;
  // All in ticks. How far steering has put the clock forward, now and as it sent the last input
  // that the room has used. Then the shift at which inputs would on average come just in time, and
  // how far that usually strays.
  double shift_ = 0;
  std::optional<double> answered_shift_;
  double needed_shift_ = 0;
  double jitter_ = 0;
};

}  // namespace tickwire::detail
