#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// What a connection's thread has read, until the transport's owner takes it.
class TransportInbox {
 public:
  /// Returns whether there is room for more. If not, a later `take` says when there is.
  bool put(TransportEvent event) {
    std::unique_lock lock{mutex_};
    bytes_ += event.data.size() + sizeof event;
    events_.push_back(std::move(event));
    const bool room = bytes_ < limit_bytes;
    full_ = !room;
    lock.unlock();
    filled_.notify_one();
    return room;
  }

  std::optional<TransportEvent> take(bool& has_room_again) {
    const std::lock_guard lock{mutex_};
    if (events_.empty()) return std::nullopt;
    TransportEvent event = std::move(events_.front());
    events_.pop_front();
    bytes_ -= event.data.size() + sizeof event;
    has_room_again = bytes_ < limit_bytes / 2 && std::exchange(full_, false);
    return event;
  }

  void wait(TimePoint until) {
    std::unique_lock lock{mutex_};
    filled_.wait_until(lock, until, [this] { return !events_.empty(); });
  }

 private:
  static constexpr std::size_t limit_bytes = std::size_t{4} << 20U;

  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<TransportEvent> events_;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

}  // namespace tickwire::detail
