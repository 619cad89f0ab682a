// The life of a server: one thread ticks a feed at its pace, and serves the sockets in between.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "network.hpp"
#include "pacer.hpp"

namespace tickwire::detail {

class TickLoop {
 public:
  /// Opens the ports, or throws. Make the feed afterwards, so that a port in use touches no file.
  TickLoop(const ServerOptions& options, Logger log, Page game_page = {});

  const std::optional<Address>& address() const { return network_.address(); }
  const std::optional<Address>& http_address() const { return network_.http_address(); }
  /// For the feed's long jobs.
  Executor executor() { return network_.executor(); }

  /// Serves the feed until it ends or `stop` is called, drains the clients and finishes the feed.
  /// Throws what the feed reports. Afterwards nothing here refers to the feed.
  void run(Feed& feed, const std::function<void()>& after_tick = {});
  /// From any thread.
  void stop();

 private:
  using Clock = Pacer::Clock;

  void tick_until_end(Feed& feed, const std::function<void()>& after_tick);
  bool wait_for_turn(Feed& feed);
  void report_overload(Clock::duration lost, TimePoint now);
  void drain();
  void wait_until(TimePoint deadline);
  void serve_arrivals();

  Logger log_;
  ServerLimits limits_;
  ServerStatus status_;
  Network network_;
  Pacer pacer_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> started_ = false;

  Clock::duration last_tick_took_{};
  TimePoint next_check_;
  Clock::duration unreported_loss_{};
  TimePoint next_report_;
};

}  // namespace tickwire::detail
