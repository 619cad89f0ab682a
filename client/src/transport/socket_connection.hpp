// A connection over TCP or TLS, bare or in a WebSocket.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <memory>
#include <utility>

#include "transport/client_connection.hpp"
#include "transport/connection_race.hpp"
#include "transport/web_socket_layer.hpp"

namespace tickwire::detail {

// NOLINTBEGIN(misc-no-recursion): a handler starts the next operation, which returns at once.
class SocketConnection final : public ClientConnection,
                               public std::enable_shared_from_this<SocketConnection> {
 public:
  explicit SocketConnection(ConnectionPlan plan)
      : address_(std::move(plan.address)),
        inbox_(std::move(plan.inbox)),
        lookup_(plan.executor),
        stream_(TransportSocket(plan.executor),
                plan.tls ? plan.tls->connect(address_.host) : nullptr),
        timer_(plan.executor),
        queued_(std::move(plan.hello)) {
    if (is_web_socket(address_.scheme)) web_socket_ = make_web_socket_layer(stream_);
  }

  void start() override {
    lookup_.start(address_.host,
                  [this, self = shared_from_this()](error_code error, HostLookup::Addresses found) {
                    if (error)
                      return lose("cannot find the host " + address_.host + ": " + error.message());
                    dial(std::move(found));
                  });
  }

  void send(const std::string& frames) override {
    queued_ += frames;
    write();
  }

  void read() override {
    if (phase_ == Phase::closed || std::exchange(reading_, true)) return;
    auto done = [this, self = shared_from_this()](error_code error, std::size_t size) {
      reading_ = false;
      received(error, size);
    };
    if (web_socket_) return web_socket_->read_some(boost::asio::buffer(buffer_), std::move(done));
    stream_.async_read_some(boost::asio::buffer(buffer_), std::move(done));
  }

  // To close with bytes unread would reset the connection, and the server could lose our last
  // words. So this reads on until the server hangs up.
  void part() override {
    if (phase_ != Phase::open) return close();
    phase_ = Phase::parting;
    timer_.expires_after(parting_time);
    timer_.async_wait([this, self = shared_from_this()](error_code) { close(); });
    write();
    read();
  }

 private:
  using error_code = boost::system::error_code;
  using Tcp = boost::asio::ip::tcp;

  // Thousands of quiet connections stay small, and a busy one grows.
  static constexpr std::size_t smallest_read_bytes = std::size_t{4} << 10U;
  static constexpr std::size_t largest_read_bytes = std::size_t{256} << 10U;

  enum class Phase { opening, open, parting, closed };

  void dial(HostLookup::Addresses addresses) {
    race_ = std::make_shared<ConnectionRace>(
        stream_.get_executor(), std::move(addresses), address_.port,
        [this, self = shared_from_this()](error_code error, TransportSocket socket) {
          race_.reset();
          if (!error) std::ignore = socket.set_option(Tcp::no_delay(true), error);
          if (!error) std::ignore = socket.non_blocking(true, error);
          if (error) return fail_to_connect(error);
          stream_.socket() = std::move(socket);
          if (stream_.encrypted()) return encrypt();
          upgrade();
        });
    race_->start_next();
  }

  void fail_to_connect(error_code error) {
    lose("cannot connect to " + address_.authority() + ": " + explain(error));
  }

  std::string explain(error_code error) const {
    const std::string failure = stream_.tls_failure();
    return failure.empty() ? error.message() : failure;
  }

  void encrypt() {
    stream_.async_handshake([this, self = shared_from_this()](error_code error, std::size_t) {
      if (error) return fail_to_connect(error);
      if (phase_ == Phase::opening) upgrade();
    });
  }

  void upgrade() {
    if (!web_socket_) return begin();
    web_socket_->open(address_, [this, self = shared_from_this()](std::string failure) {
      if (!failure.empty()) return lose(std::move(failure));
      if (phase_ == Phase::opening) begin();
    });
  }

  void begin() {
    phase_ = Phase::open;
    beat();
    read();
  }

  void beat() {
    if (phase_ != Phase::open) return;
    // Behind a write that is stuck, heartbeats would only pile up.
    if (writing_.empty() || queued_.empty()) send(heartbeat_frame(TransportClock::now()));
    timer_.expires_after(heartbeat_interval);
    timer_.async_wait([this, self = shared_from_this()](error_code) { beat(); });
  }

  void write() {
    if (phase_ == Phase::opening || phase_ == Phase::closed || !writing_.empty()) return;
    if (queued_.empty()) {
      if (phase_ == Phase::parting) end_writing();
      return;
    }
    writing_.swap(queued_);
    // A failure is left for the reading side to report, after the server's reason for it.
    auto done = [this, self = shared_from_this()](error_code, std::size_t) {
      writing_.clear();
      write();
    };
    if (web_socket_) return web_socket_->write(boost::asio::buffer(writing_), std::move(done));
    boost::asio::async_write(stream_, boost::asio::buffer(writing_), std::move(done));
  }

  void end_writing() {
    if (web_socket_) return web_socket_->end([this, self = shared_from_this()] { close(); });
    std::ignore = stream_.end_writing();
  }

  void received(error_code error, std::size_t size) {
    if (error == boost::asio::error::eof)
      return lose(address_.authority() + " closed the connection");
    if (error) {
      return lose("lost the connection to " + address_.authority() + ": " + explain(error));
    }
    if (phase_ != Phase::open || size == 0) return read();
    const bool room = inbox_->put({false, buffer_.substr(0, size), TransportClock::now()});
    if (size == buffer_.size() && size < largest_read_bytes) buffer_.resize(2 * size);
    if (room) read();
  }

  void lose(std::string why) {
    if (phase_ < Phase::parting) inbox_->put({true, std::move(why), TransportClock::now()});
    close();
  }

  void close() {
    phase_ = Phase::closed;
    stream_.close();
    lookup_.cancel();
    if (race_) race_->cancel();
    timer_.cancel();
  }

  Address address_;
  std::shared_ptr<TransportInbox> inbox_;
  HostLookup lookup_;
  std::shared_ptr<ConnectionRace> race_;
  TransportStream stream_;
  std::unique_ptr<WebSocketLayer> web_socket_;
  boost::asio::steady_timer timer_;
  Phase phase_ = Phase::opening;
  std::string queued_;
  std::string writing_;
  std::string buffer_ = std::string(smallest_read_bytes, '\0');
  bool reading_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace tickwire::detail
