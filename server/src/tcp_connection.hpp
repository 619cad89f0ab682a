// Moves bytes between one socket and its session. It is all in a header so that one source file
// compiles the server's sockets.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "connection.hpp"

namespace tickwire::detail {

class TcpConnection final : public Connection, public std::enable_shared_from_this<TcpConnection> {
 public:
  /// `on_closed` runs once, as the socket closes.
  TcpConnection(Socket socket, Feed& feed, const SessionLimits& limits, const Logger& log,
                const std::string& peer, std::function<void()> on_closed)
      : socket_(std::move(socket)),
        session_(std::in_place, feed, limits, log, peer, std::chrono::steady_clock::now()),
        linger_time_(limits.drain_time),
        on_closed_(std::move(on_closed)) {}

  bool closed() const override { return !socket_.is_open(); }

  void start() override {
    if (!prepare(socket_)) return close();
    read();
  }

  /// Writes once, if there is something to write and the socket is not known to be full.
  void flush() override {
    if (!session_ || !writable_) return;
    if (!session_->outbox().empty()) write();
    if (session_ && session_->done()) linger();
  }

  void check_time(TimePoint now) override {
    if (!session_) {
      if (now >= linger_until_) close();
      return;
    }
    session_->check_time(now);
    if (session_->done() && !session_->outbox().empty()) return close();
    flush();
  }

  void close() override {
    if (closed()) return;
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    session_.reset();
    on_closed_();
  }

 private:
  // So that a quick reader of a large snapshot cannot keep the thread to itself.
  static constexpr std::size_t most_bytes_per_write = std::size_t{4} << 20U;
  static constexpr std::size_t most_buffers_per_write = 16;

  void read() {
    socket_.async_read_some(boost::asio::buffer(input_), [self = shared_from_this()](
                                                             ErrorCode error, std::size_t count) {
      if (error) return self->close();
      if (self->session_) {
        self->session_->receive({self->input_.data(), count}, std::chrono::steady_clock::now());
        self->flush();
      }
      if (!self->closed()) self->read();
    });
  }

  void write() {
    Outbox& outbox = session_->outbox();
    std::array<std::string_view, most_buffers_per_write> views;
    const std::size_t count = outbox.peek(views);
    if (count == 0) return;

    std::array<boost::asio::const_buffer, most_buffers_per_write> buffers;
    std::size_t allowed = most_bytes_per_write;
    for (std::size_t i = 0; i < count; ++i) {
      buffers[i] = boost::asio::buffer(views[i], allowed);
      allowed -= buffers[i].size();
    }
    ErrorCode error;
    // One buffer makes a send(), which is cheaper than a sendmsg().
    const std::size_t sent = count == 1
                                 ? socket_.write_some(buffers[0], error)
                                 : socket_.write_some(std::span{buffers.data(), count}, error);
    if (error && error != boost::asio::error::would_block) {
      // The peer is gone, but its last words may be unread. Reading will fail after them.
      writable_ = false;
      return;
    }
    outbox.consume(sent);
    if (!outbox.empty() && outbox.peek(views) > 0) await_room();
  }

  void await_room() {
    writable_ = false;
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](ErrorCode error) {
      self->writable_ = true;
      if (error) return self->close();
      self->flush();
    });
  }

  // Closing a socket that still gets input resets it, and the peer would lose the last frames. So
  // this end only stops sending, and discards input until the peer closes.
  void linger() {
    session_.reset();
    linger_until_ = std::chrono::steady_clock::now() + linger_time_;
    ErrorCode error;
    std::ignore = socket_.shutdown(Socket::shutdown_send, error);
    if (error) close();
  }

  Socket socket_;
  // Empty once the connection lingers or is closed.
  std::optional<Session> session_;
  bool writable_ = true;
  std::chrono::milliseconds linger_time_;
  TimePoint linger_until_;
  std::function<void()> on_closed_;
  std::array<char, 2048> input_{};
};

}  // namespace tickwire::detail
