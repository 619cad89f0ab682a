// Moves bytes between one WebSocket and its session. It is all in a header so that one source file
// compiles Beast.
#pragma once

#include <array>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <tuple>
#include <utility>

#include "net/stream_teardown.hpp"
#include "transport/stream_connection.hpp"

namespace tickwire::detail {

class WebSocketConnection final : public StreamConnection {
 public:
  using Request = boost::beast::http::request<boost::beast::http::empty_body>;

  WebSocketConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                      AdmissionControl& admission, Peer peer, ClientStream stream, Request upgrade)
      : StreamConnection(owner, std::move(permit), admission, std::move(peer)),
        web_socket_(std::move(stream)),
        upgrade_(std::move(upgrade)) {
    session().set_transport("websocket");
  }

  void start() override {
    namespace websocket = boost::beast::websocket;
    web_socket_.binary(true);
    web_socket_.auto_fragment(false);
    // Messages are only pieces of a stream, and never held whole. The session limits its frames.
    web_socket_.read_message_max(0);
    web_socket_.control_callback(
        [this](websocket::frame_type, boost::beast::string_view) { add_cost(control_cost_bytes); });
    web_socket_.set_option(
        websocket::stream_base::decorator([](websocket::response_type& response) {
          response.set(boost::beast::http::field::server, "tickwire");
        }));
    web_socket_.async_accept(std::exchange(upgrade_, {}), [self = shared(this)](ErrorCode error) {
      if (error || self->closed()) return self->close();
      self->open_ = true;
      self->resume();
    });
  }

  void flush() override {
    if (!session_ || !open_) return;
    if (!writing_ && !session_->queue().empty()) write();
    if (!session_->done()) return;
    end_session();
    if (!writing_) part();
  }

 private:
  // Beast needs bytes that stay put, so they are copied out of the queue, where the session's cap
  // no longer sees them. With its header, a message of this size is one call to the kernel.
  static constexpr std::size_t most_bytes_per_message = (std::size_t{64} << 10U) - 4;
  // Beast answers a ping by itself, with a write of its own.
  static constexpr std::size_t control_cost_bytes = 256;

  ClientStream& stream() override { return web_socket_.next_layer(); }

  void read() override {
    // A closing Beast reads by itself. If this read found the peer's close, each would wait for
    // the other for ever.
    if (parting_) return;
    web_socket_.async_read_some(
        boost::asio::mutable_buffer(input_.data(), input_.size()),
        [self = shared(this)](ErrorCode error, std::size_t count) {
          if (!error && self->session_ && self->web_socket_.got_text()) {
            self->session_->refuse(
                {Refusal::protocol, "a WebSocket message was text; send binary messages"});
          }
          if (error == boost::beast::websocket::error::closed) return self->close_in_order();
          // Beast cancels the read once the peer has answered `part`, which then has the last word.
          if (error == boost::asio::error::operation_aborted && self->parting_) return;
          self->received(error, count);
        });
  }

  void write() {
    SendQueue& queue = session_->queue();
    std::array<std::string_view, 16> views;
    output_.clear();
    for (const std::string_view view : std::span{views}.first(queue.peek(views))) {
      output_.append(view.substr(0, most_bytes_per_message - output_.size()));
    }
    if (output_.empty()) return;
    queue.consume(output_.size());
    writing_ = true;
    web_socket_.async_write(
        boost::asio::const_buffer(output_.data(), output_.size()),
        [self = shared(this)](ErrorCode error, std::size_t) { self->wrote(error); });
  }

  void wrote(ErrorCode error) {
    // After a failure nothing more is written, and reading ends the connection.
    if (error || closed()) return;
    writing_ = false;
    if (!session_) return part();
    flush();
    owner().on_traffic(writing_);
  }

  // The reason has gone ahead in the stream. Beast discards input until the peer closes too.
  void part() {
    // A read and the close would wait for each other if the rest of the text were not UTF-8.
    if (web_socket_.got_text() && !web_socket_.is_message_done()) {
      std::ignore = stream().end_writing();
      return;
    }
    parting_ = true;
    web_socket_.async_close(
        boost::beast::websocket::close_code::normal,
        [self = shared(this)](ErrorCode error) { error ? self->close() : self->close_in_order(); });
  }

  boost::beast::websocket::stream<ClientStream, false> web_socket_;
  Request upgrade_;
  bool open_ = false;
  bool writing_ = false;
  bool parting_ = false;
  std::string output_;
};

}  // namespace tickwire::detail
