// What /metrics reports, behind a header that is free of prometheus-cpp. All of it is summed over
// the rooms: clients choose their names, which would make the number of series unbounded.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>

#include "server/admission/admission_control.hpp"
#include "server/session/feed.hpp"
#include "web/server_status.hpp"

namespace tickwire::detail {

/// Thread-safe, except that one thread at a time calls `text`.
class Metrics {
 public:
  Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  /// `lost` is the time by which an overloaded room has just slowed down.
  void count_tick(std::chrono::duration<double> took, std::chrono::duration<double> lost);
  /// Adds what one feed's totals have grown by.
  void count_growth(const FeedFigures& before, const FeedFigures& after);
  void count_lag(std::chrono::duration<double> lag);
  void count_room_failure();

  std::string text(std::span<const RoomStatus> rooms, const SessionCounters& sessions,
                   std::size_t connections);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
