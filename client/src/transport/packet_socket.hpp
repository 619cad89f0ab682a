#pragma once

#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/quic/quic.hpp"
#include "tickwire/random.hpp"
#include "transport/client_connection.hpp"
#include "transport/packet_faults.hpp"

namespace tickwire::detail {

/// A client's UDP socket to one server. It can play a worse link than it has.
class PacketSocket : public std::enable_shared_from_this<PacketSocket> {
 public:
  using Endpoint = boost::asio::ip::udp::endpoint;

  /// None of these is called from within a call to the socket, or after `close`.
  struct Handlers {
    std::function<void(std::string_view packet)> on_packet;
    /// After the packets that came together.
    std::function<void()> on_pause;
    /// The server's machine says that nothing listens on that port.
    std::function<void()> on_refused;
  };

  PacketSocket(const TransportExecutor& executor, Endpoint server, const PacketFaults& faults,
               Handlers handlers);

  /// Returns false if there is no way to the server. A later call takes a new socket if this
  /// machine's address on that way has changed.
  bool follow_route();
  /// That of the first socket. To QUIC, a later one is only what a router does with addresses.
  const QuicPath& path() const { return path_; }
  void send(std::string_view packet);
  void close();

 private:
  using Socket = boost::asio::basic_datagram_socket<boost::asio::ip::udp, TransportExecutor>;

  void await_packets();
  void read_packets();
  void release_delayed();
  void note(boost::system::error_code error);

  Endpoint server_;
  Socket socket_;
  boost::asio::ip::address local_;
  QuicPath path_;
  Handlers handlers_;
  bool closed_ = false;

  PacketFaults faults_;
  Random random_;
  std::deque<std::pair<TimePoint, std::string>> delayed_;
  boost::asio::steady_timer delay_timer_;
};

}  // namespace tickwire::detail
