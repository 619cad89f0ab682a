// Moves bytes between one WebSocket and its session. It is all in a header so that one source file
// compiles Beast.
#pragma once

#include <array>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <optional>
#include <utility>

#include "../http_connection.hpp"

namespace tickwire::detail {

class WebSocketConnection final : public Connection,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  using Request = boost::beast::http::request<boost::beast::http::empty_body>;

  WebSocketConnection(Socket socket, Request upgrade, std::string peer, const HttpPort& port)
      : stream_(std::move(socket)),
        upgrade_(std::move(upgrade)),
        peer_(std::move(peer)),
        port_(port),
        deadline_(std::chrono::steady_clock::now() + port.limits.handshake_time) {}

  void start() override {
    if (!prepare(stream_.next_layer())) return close();
    stream_.binary(true);
    stream_.auto_fragment(false);
    // Messages are only pieces of a stream, and never held whole. The session limits its frames.
    stream_.read_message_max(0);
    stream_.set_option(boost::beast::websocket::stream_base::decorator(
        [](boost::beast::websocket::response_type& response) {
          response.set(boost::beast::http::field::server, "tickwire");
        }));
    stream_.async_accept(std::exchange(upgrade_, {}),
                         [self = shared_from_this()](ErrorCode error) { self->accepted(error); });
  }

  void flush() override {
    if (!session_) return;
    if (!writing_ && !session_->outbox().empty()) write();
    if (!session_->done()) return;
    session_.reset();
    deadline_ = std::chrono::steady_clock::now() + port_.limits.drain_time;
    if (!writing_) part();
  }

  void check_time(TimePoint now) override {
    if (!session_) {
      if (now >= deadline_) close();
      return;
    }
    session_->check_time(now);
    if (session_->done() && !session_->outbox().empty()) return close();
    flush();
  }

  void close() override {
    if (std::exchange(closed_, true)) return;
    ErrorCode ignored;
    std::ignore = stream_.next_layer().close(ignored);
    session_.reset();
    port_.on_web_socket_closed();
  }

  bool closed() const override { return closed_; }

 private:
  // Beast needs bytes that stay put, so they are copied out of the outbox, where the session's cap
  // no longer sees them. With its header, a message of this size is one call to the kernel.
  static constexpr std::size_t most_bytes_per_message = (std::size_t{64} << 10U) - 4;

  void accepted(ErrorCode error) {
    if (error || closed_) return close();
    session_.emplace(port_.feed, port_.limits, port_.log, peer_, std::chrono::steady_clock::now());
    read();
  }

  void read() {
    stream_.async_read_some(boost::asio::mutable_buffer(input_.data(), input_.size()),
                            [self = shared_from_this()](ErrorCode error, std::size_t count) {
                              self->received(error, count);
                            });
  }

  void received(ErrorCode error, std::size_t count) {
    if (error || closed_) return close();
    if (session_ && stream_.got_text()) {
      session_->close(CloseCode::protocol, "a WebSocket message was text; send binary messages");
    } else if (session_ && count > 0) {
      session_->receive({input_.data(), count}, std::chrono::steady_clock::now());
    }
    flush();
    read();
  }

  void write() {
    Outbox& outbox = session_->outbox();
    std::array<std::string_view, 16> views;
    output_.clear();
    for (const std::string_view view : std::span{views}.first(outbox.peek(views))) {
      output_.append(view.substr(0, most_bytes_per_message - output_.size()));
    }
    if (output_.empty()) return;
    outbox.consume(output_.size());
    writing_ = true;
    stream_.async_write(
        boost::asio::const_buffer(output_.data(), output_.size()),
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->wrote(error); });
  }

  void wrote(ErrorCode error) {
    // After a failure nothing more is written, and reading ends the connection.
    if (error || closed_) return;
    writing_ = false;
    if (!session_) return part();
    flush();
  }

  // The reason has gone ahead in the stream. Beast discards input until the peer closes too.
  void part() {
    stream_.async_close(boost::beast::websocket::close_code::normal,
                        [self = shared_from_this()](ErrorCode) { self->close(); });
  }

  boost::beast::websocket::stream<Socket, false> stream_;
  Request upgrade_;
  std::string peer_;
  const HttpPort& port_;
  // Empty during the opening and the closing handshake, for which there is the deadline.
  std::optional<Session> session_;
  TimePoint deadline_;
  bool writing_ = false;
  bool closed_ = false;
  std::string output_;
  std::array<char, 2048> input_{};
};

}  // namespace tickwire::detail
