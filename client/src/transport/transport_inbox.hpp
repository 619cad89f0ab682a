#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// What a connection's thread has read, until the transport's owner takes it.
class TransportInbox {
 public:
  /// `on_event` runs after each `put`, if it is still there.
  TransportInbox(Scheme asked, std::weak_ptr<std::function<void()>> on_event)
      : scheme(asked), on_event_(std::move(on_event)) {}

  /// Returns whether there is room for more. If not, a later `take` says when there is.
  bool put(TransportEvent event) {
    std::unique_lock lock{mutex_};
    bytes_ += event.data.size() + sizeof event;
    events_.push_back(std::move(event));
    const bool room = bytes_ < limit_bytes;
    full_ = !room;
    lock.unlock();
    filled_.notify_one();
    if (const auto on_event = on_event_.lock()) (*on_event)();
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

  /// What the connection has turned out to be.
  std::atomic<Scheme> scheme;

 private:
  static constexpr std::size_t limit_bytes = std::size_t{4} << 20U;

  std::weak_ptr<std::function<void()>> on_event_;
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<TransportEvent> events_;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

}  // namespace tickwire::detail
