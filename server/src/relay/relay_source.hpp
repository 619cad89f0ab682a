// Reads one room's messages from NATS on a thread of its own, and hands each over once it is due.
//
// What is not yet due stays in NATS, so a delay takes no memory here. Each connection starts at the
// last keyframe that is due, so messages may come again after a failure.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "cli/logging.hpp"
#include "relay/nats_client.hpp"
#include "relay/relay_format.hpp"

namespace tickwire::detail {

/// Thread-safe.
class RelaySource {
 public:
  using Clock = NatsClient::Clock;

  struct Delivery {
    /// Nothing when it has caught up: all that was already due on connecting has been handed over.
    std::optional<std::string> payload;
    Clock::time_point stored_at;
  };

  /// `wake` is called on its thread when `take` has something again.
  RelaySource(NatsUrl url, RoomSubjects subjects, Clock::duration delay, Logger log,
              std::function<void()> wake);
  RelaySource(const RelaySource&) = delete;
  RelaySource& operator=(const RelaySource&) = delete;
  ~RelaySource();

  bool empty() const;
  std::optional<Delivery> take();
  /// Waits for its thread, after which `wake` is not called.
  void stop();

 private:
  void run();
  void follow();
  std::uint64_t find_start(NatsClient& connection);
  void check_retention(NatsClient& connection);
  void hand_over(Delivery delivery);
  bool stopping() const;
  void sleep_until(Clock::time_point time);

  NatsUrl url_;
  RoomSubjects subjects_;
  Clock::duration delay_;
  Logger log_;
  std::function<void()> wake_;
  // What was last logged of a failure that has not been mended.
  std::string failure_;
  Clock::time_point next_retention_check_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Delivery> due_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tickwire::detail
