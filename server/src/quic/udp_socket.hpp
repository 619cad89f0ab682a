#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "net/quic/quic.hpp"
#include "transport/send_batch.hpp"

namespace tickwire::detail {

/// The one socket of all of a server's QUIC connections. It answers from the address that a client
/// wrote to, which on a machine with several need not be the one that the kernel would choose.
class UdpSocket {
 public:
  struct Received {
    QuicPath path;
    /// Empty if it was too large.
    std::string_view bytes;
  };

  /// Throws boost::system::system_error.
  UdpSocket(boost::asio::io_context& io, const boost::asio::ip::udp::endpoint& endpoint);

  template <class Handler>
  void async_wait(Handler&& handler) {
    socket_.async_wait(boost::asio::socket_base::wait_read, std::forward<Handler>(handler));
  }
  /// Some of the packets that wait, until the next call. Fewer than `batch` means all.
  std::span<const Received> receive();
  static constexpr std::size_t batch = 32;

  /// From any thread. What the kernel has no room for is lost, as it could be anywhere.
  /// With a `send_batch`, another thread sends them, together with those of other connections.
  void send(std::span<const QuicPacket> packets, SendBatch* send_batch = nullptr);
  /// No other thread may be sending.
  void close();
  bool is_open() const { return socket_.is_open(); }

 private:
  class PacketOutbox;

  boost::asio::ip::udp::socket socket_;
  std::shared_ptr<PacketOutbox> outbox_;
  SocketAddress bound_;
  std::vector<std::array<char, largest_quic_packet_bytes>> buffers_{batch};
  std::array<Received, batch> received_;
};

}  // namespace tickwire::detail
