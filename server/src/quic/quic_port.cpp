#include "quic/quic_port.hpp"

#include <boost/asio/post.hpp>
#include <utility>

namespace tickwire::detail {
namespace {

// Longer than a Retry's token lasts, so that a copy of its first packet cannot open it again.
constexpr std::chrono::seconds closed_connection_memory{11};

}  // namespace

QuicPort::QuicPort(boost::asio::io_context& io, const boost::asio::ip::udp::endpoint& endpoint,
                   const ServerOptions& options, SessionCounters& counters, Gate gate)
    : io_(io),
      socket_(io, endpoint),
      acceptor_(make_quic_acceptor(options.tls_cert, options.tls_key, options.http != "off")),
      counters_(counters),
      gate_(std::move(gate)) {}

std::string QuicPort::browser_certificate_hash() {
  return acceptor_->browser_certificate_hash(std::chrono::steady_clock::now());
}

// NOLINTBEGIN(misc-no-recursion): it starts the next read, which returns at once.
void QuicPort::read() {
  if (!socket_.is_open()) return;
  const std::span<const UdpSocket::Received> packets = socket_.receive();
  // First, so that the port goes on if a packet throws.
  if (packets.size() == UdpSocket::batch) {
    boost::asio::post(io_, [this] { read(); });
  } else {
    socket_.async_wait([this](boost::system::error_code) { read(); });
  }
  const TimePoint now = std::chrono::steady_clock::now();
  for (const auto& [path, bytes] : packets) handle(path, bytes, now);
}
// NOLINTEND(misc-no-recursion)

std::shared_ptr<PacketInbox> QuicPort::find(std::string_view packet) const {
  const std::optional<QuicId> id = quic_id_of(packet);
  const std::scoped_lock lock{mutex_};
  const auto found = id ? inboxes_.find(*id) : inboxes_.end();
  return found == inboxes_.end() ? nullptr : found->second;
}

void QuicPort::handle(const QuicPath& path, std::string_view packet, TimePoint now) {
  if (const std::shared_ptr<PacketInbox> inbox = find(packet)) {
    const auto [overflowed, answer] = inbox->put(path, packet);
    if (overflowed) ++counters_.dropped_packets;
    if (answer) socket_.send({&*answer, 1});
    return;
  }
  const auto [validated, retry] = acceptor_->screen(path, packet, now);
  if (validated) return greet(path, packet, now);
  if (retry) return socket_.send({&*retry, 1});
  ++counters_.dropped_packets;
}

void QuicPort::greet(const QuicPath& path, std::string_view packet, TimePoint now) {
  std::shared_ptr<PacketInbox> inbox;
  gate_(path.remote.to<boost::asio::ip::udp::endpoint>(), [&] {
    inbox = std::make_shared<PacketInbox>();
    inbox->put(path, packet);
    const auto on_id = [this, inbox](QuicId id, bool taken) {
      const std::scoped_lock lock{mutex_};
      if (taken) inboxes_.emplace(id, inbox);
      if (!taken) inboxes_.erase(id);
    };
    return QuicArrival{acceptor_->accept(path, packet, on_id, now), inbox, socket_};
  });
  if (inbox) return;
  const QuicPacket refusal = acceptor_->refuse(path, packet);
  socket_.send({&refusal, 1});
}

void QuicPort::check_time(TimePoint now) {
  if (now < next_sweep_) return;
  next_sweep_ = now + closed_connection_memory / 2;
  const std::scoped_lock lock{mutex_};
  std::erase_if(inboxes_, [now](const auto& entry) {
    return entry.second->was_closed_before(now - closed_connection_memory);
  });
}

}  // namespace tickwire::detail
