// A server's UDP port. It reads on the listener's thread, and passes each packet to its
// connection's inbox. Connections write to the socket from their own threads.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "quic/packet_inbox.hpp"
#include "quic/udp_socket.hpp"
#include "server/admission/admission_control.hpp"

namespace tickwire::detail {

/// What a new connection gets from its port.
struct QuicArrival {
  std::unique_ptr<QuicConnection> connection;
  std::shared_ptr<PacketInbox> inbox;
  UdpSocket& socket;
};

class QuicPort {
 public:
  /// Decides on a client that has proved its address. To take it, it calls `accept` once.
  using Gate = std::function<void(const boost::asio::ip::udp::endpoint& peer,
                                  const std::function<QuicArrival()>& accept)>;

  /// Throws boost::system::system_error if it cannot listen, and Error for a bad certificate.
  QuicPort(boost::asio::io_context& io, const boost::asio::ip::udp::endpoint& endpoint,
           const ServerOptions& options, SessionCounters& counters, Gate gate);

  void open() { read(); }
  /// Its connections must be closed by now.
  void close() { socket_.close(); }
  /// Forgets connections that ended a while ago.
  void check_time(TimePoint now);
  std::string browser_certificate_hash();
  /// As QuicAcceptor's.
  void read_certificate(const std::string& certificate, const std::string& key) {
    acceptor_->read_certificate(certificate, key);
  }

 private:
  void read();
  void handle(const QuicPath& path, std::string_view packet, TimePoint now);
  void greet(const QuicPath& path, std::string_view packet, TimePoint now);
  std::shared_ptr<PacketInbox> find(std::string_view packet) const;

  boost::asio::io_context& io_;
  UdpSocket socket_;
  std::unique_ptr<QuicAcceptor> acceptor_;
  SessionCounters& counters_;
  Gate gate_;
  TimePoint next_sweep_;

  // Connections add and remove their ids from their own threads.
  mutable std::mutex mutex_;
  std::unordered_map<QuicId, std::shared_ptr<PacketInbox>> inboxes_;
};

}  // namespace tickwire::detail
