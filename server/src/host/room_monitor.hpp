#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <string>

#include "cli/logging.hpp"
#include "host/metrics.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {

/// Takes note of how one room is doing, for the log, the metrics and other threads. Only `status`
/// is thread-safe.
class RoomMonitor {
 public:
  using Duration = TimePoint::duration;

  RoomMonitor(std::string name, Duration stall_time, Metrics& metrics, Logger log);

  void set_phase(RoomStatus::Phase phase, std::optional<double> tick_rate = {});
  void set_clients(std::size_t clients);
  /// `lost` is the time that the room gave up as this tick began.
  void note_tick(TimePoint begin, TimePoint end, Duration lost);
  /// The room's thread has come back to it.
  void note_life(TimePoint now);
  void note_figures(FeedFigures figures, TimePoint now);
  /// Those of all its clients, about once a second.
  void note_links(std::vector<LinkFigures> links);

  RoomStatus status(bool with_times) const;

 private:
  Duration stall_time_;
  Metrics& metrics_;
  Logger log_;
  FeedFigures figures_;
  // Since those were noted.
  TimePoint figures_at_ = std::chrono::steady_clock::now();
  Duration busy_{};
  std::uint64_t fresh_ticks_ = 0;
  Duration unreported_loss_{};
  TimePoint next_report_;

  mutable std::mutex mutex_;
  RoomStatus status_;
  std::deque<std::chrono::nanoseconds> tick_times_;
  std::map<std::string, Seconds> system_times_;
  TimePoint alive_at_ = std::chrono::steady_clock::now();
};

}  // namespace tickwire::detail
