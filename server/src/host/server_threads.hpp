#pragma once

#include <boost/asio/io_context.hpp>
#include <cstddef>
#include <exception>
#include <functional>

#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// A server's threads: one for the listener, a pool for the rooms, senders for the calls to the
/// kernel that a tick leads to, and workers for long jobs.
class ServerThreads {
 public:
  explicit ServerThreads(const ServerOptions& options);
  ServerThreads(const ServerThreads&) = delete;
  ServerThreads& operator=(const ServerThreads&) = delete;
  ~ServerThreads();

  boost::asio::io_context& listener() { return listener_; }
  boost::asio::io_context& rooms() { return rooms_; }
  boost::asio::io_context& workers() { return workers_; }
  /// Null if the server is to use one core.
  boost::asio::io_context* senders() { return sender_threads_ > 0 ? &senders_ : nullptr; }
  /// If so, a room needs no strand.
  bool rooms_share_one() const { return room_threads_ == 1; }

  /// Makes the threads, or throws. Then calls `on_serving`, if there is one, and runs handlers,
  /// also on this thread, until `stop`. What one throws goes to `on_failure`, on that handler's
  /// thread.
  void run(const std::function<void()>& on_serving,
           const std::function<void(std::exception_ptr)>& on_failure);
  void stop() { rooms_.stop(); }
  /// After `run`: runs the handlers that are left, on this thread.
  void drain();

 private:
  struct Context : boost::asio::io_context {
    using io_context::io_context;
    using io_context::shutdown;
  };

  std::size_t room_threads_;
  std::size_t sender_threads_;
  // A WebSocket belongs to the listener's context for life, so that one is destroyed last.
  Context listener_{1};
  Context rooms_;
  Context workers_;
  Context senders_;
};

}  // namespace tickwire::detail
