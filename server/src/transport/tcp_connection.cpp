#include "transport/tcp_connection.hpp"

#include <array>
#include <span>

#include "transport/stream_connection.hpp"

namespace tickwire::detail {
namespace {

class TcpConnection final : public StreamConnection {
 public:
  TcpConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                AdmissionControl& admission, Peer peer, ClientStream stream)
      : StreamConnection(owner, std::move(permit), admission, std::move(peer)),
        stream_(std::move(stream)) {}

  void start() override { read(); }

  /// Writes once, if there is something to write and the socket is not known to be full.
  void flush() override {
    if (!session_ || !writable_) return;
    if (!session_->queue().empty()) write();
    if (!session_->done()) return;
    // Closing a socket that still gets input resets it, and the peer would lose the last frames. So
    // this end only stops sending, and discards input until the peer closes.
    end_session();
    if (stream_.end_writing()) close();
  }

 private:
  // So that a quick reader of a large snapshot cannot keep the thread to itself.
  static constexpr std::size_t most_bytes_per_write = std::size_t{4} << 20U;
  static constexpr std::size_t most_buffers_per_write = 32;

  ClientStream& stream() override { return stream_; }

  void read() override {
    stream_.async_read_some(boost::asio::buffer(input_),
                            [self = shared(this)](ErrorCode error, std::size_t count) {
                              self->received(error, count);
                            });
  }

  void write() {
    SendQueue& queue = session_->queue();
    std::array<std::string_view, most_buffers_per_write> views;
    const std::size_t count = queue.peek(views);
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
                                 ? stream_.write_some(buffers[0], error)
                                 : stream_.write_some(std::span{buffers.data(), count}, error);
    if (error && error != boost::asio::error::would_block) {
      // The peer is gone, but its last words may be unread. Reading will fail after them.
      writable_ = false;
      return;
    }
    queue.consume(sent);
    if (!queue.empty() && queue.peek(views) > 0) await_room();
  }

  void await_room() {
    writable_ = false;
    stream_.socket().async_wait(ClientSocket::wait_write, [self = shared(this)](ErrorCode error) {
      self->writable_ = true;
      if (error) return self->close();
      self->flush();
      if (!self->closed()) self->owner().on_traffic(!self->writable_);
    });
  }

  ClientStream stream_;
  bool writable_ = true;
};

}  // namespace

std::shared_ptr<Connection> make_tcp_connection(ConnectionOwner& owner,
                                                ConnectionLimiter::Permit permit,
                                                AdmissionControl& admission, Peer peer,
                                                ClientStream stream) {
  return std::make_shared<TcpConnection>(owner, std::move(permit), admission, std::move(peer),
                                         std::move(stream));
}

}  // namespace tickwire::detail
