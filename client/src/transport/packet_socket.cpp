#include "transport/packet_socket.hpp"

#include <boost/asio/post.hpp>
#include <tuple>
#include <utility>

namespace tickwire::detail {
namespace {

// The kernel caps it at what its settings allow.
constexpr int packet_buffer_bytes = 2 << 20;
// So that acknowledgements keep coming during a large snapshot.
constexpr int most_packets_per_read = 16;

}  // namespace

PacketSocket::PacketSocket(const TransportExecutor& executor, Endpoint server,
                           const PacketFaults& faults, Handlers handlers)
    : server_(std::move(server)),
      socket_(executor),
      handlers_(std::move(handlers)),
      faults_(faults),
      random_(faults.seed),
      delay_timer_(executor) {}

// NOLINTBEGIN(misc-no-recursion): a handler starts the next wait, which returns at once.
bool PacketSocket::follow_route() try {
  Socket fresh(socket_.get_executor());
  fresh.connect(server_);
  const Endpoint local = fresh.local_endpoint();
  if (socket_.is_open() && local.address() == local_) return true;
  fresh.non_blocking(true);
  fresh.set_option(Socket::receive_buffer_size(packet_buffer_bytes));
  if (!socket_.is_open()) path_ = {SocketAddress::of(local), SocketAddress::of(server_)};
  local_ = local.address();
  socket_ = std::move(fresh);
  await_packets();
  return true;
} catch (const boost::system::system_error&) {
  return false;
}

void PacketSocket::await_packets() {
  socket_.async_wait(Socket::wait_read,
                     [self = shared_from_this()](boost::system::error_code error) {
                       if (error == boost::asio::error::operation_aborted || self->closed_) return;
                       self->read_packets();
                     });
}

void PacketSocket::read_packets() {
  std::array<char, largest_quic_packet_bytes> buffer;
  const bool was_delaying = !delayed_.empty();
  for (int count = 0; count < most_packets_per_read && !closed_; ++count) {
    boost::system::error_code error;
    const std::string_view packet(buffer.data(),
                                  socket_.receive(boost::asio::buffer(buffer), 0, error));
    note(error);
    if (error) break;
    if (random_.chance(faults_.loss)) continue;
    if (faults_.latency.count() == 0) {
      handlers_.on_packet(packet);
    } else {
      delayed_.emplace_back(TransportClock::now() + faults_.latency, packet);
    }
  }
  if (closed_) return;
  await_packets();
  if (!was_delaying) release_delayed();
}

void PacketSocket::release_delayed() {
  for (; !closed_ && !delayed_.empty() && delayed_.front().first <= TransportClock::now();
       delayed_.pop_front()) {
    handlers_.on_packet(delayed_.front().second);
  }
  if (!closed_) handlers_.on_pause();
  if (closed_ || delayed_.empty()) return;
  delay_timer_.expires_at(delayed_.front().first);
  delay_timer_.async_wait([self = shared_from_this()](boost::system::error_code error) {
    if (!error) self->release_delayed();
  });
}
// NOLINTEND(misc-no-recursion)

void PacketSocket::send(std::string_view packet) {
  if (closed_ || random_.chance(faults_.loss)) return;
  boost::system::error_code error;
  socket_.send(boost::asio::buffer(packet), 0, error);
  note(error);
}

// Any other error may pass, and until then it is a loss like another. The refusal waits for the
// packets that came before it, which can be the server's last words.
void PacketSocket::note(boost::system::error_code error) {
  if (error != boost::asio::error::connection_refused) return;
  const auto timer = std::make_shared<boost::asio::steady_timer>(
      socket_.get_executor(), faults_.latency + std::chrono::milliseconds(5));
  timer->async_wait([self = shared_from_this(), timer](boost::system::error_code) {
    if (!self->closed_) self->handlers_.on_refused();
  });
}

void PacketSocket::close() {
  closed_ = true;
  boost::system::error_code ignored;
  std::ignore = socket_.close(ignored);
  delay_timer_.cancel();
}

}  // namespace tickwire::detail
