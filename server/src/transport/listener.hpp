// A server's ports, and the connections that are in no room: handshakes, HTTP requests and clients
// that are being refused. It has a thread to itself, so none of them delays a tick.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "quic/quic_port.hpp"
#include "transport/http_connection.hpp"
#include "transport/listening_port.hpp"
#include "transport/session_connection.hpp"
#include "transport/spare_connections.hpp"

namespace tickwire::detail {

/// Only `take_back` and `read_certificate` are thread-safe.
class Listener final : public ConnectionOwner {
 public:
  /// Hands a connection that has stopped at its hello to its room, or throws the reason not to.
  using Router = std::function<void(const std::shared_ptr<SessionConnection>&)>;

  /// Binds and listens, or throws. All that it is given must outlast it.
  Listener(boost::asio::io_context& io, const ServerOptions& options, AdmissionControl& admission,
           ConnectionLimiter& limiter, Page game_page, StatusSource& status, Router route);

  /// With the real port. Nothing if it does not listen.
  const std::optional<Address>& address() const { return tcp_port_.address; }
  const std::optional<Address>& http_address() const { return http_port_.address; }
  /// Nothing without QUIC.
  std::optional<Address> quic_address() const;
  /// Empty if HTTP is off.
  std::string http_url() const;

  void open();
  /// For new connections to a listener that has one. Throws if a file is faulty, and then keeps it.
  void read_certificate(const std::string& certificate, const std::string& key);
  /// Closes the TCP port, and refuses new QUIC connections. The HTTP port stays open, to tell
  /// probes that the server is stopping.
  void stop_accepting() { tcp_port_.close(); }
  /// Drops every connection, and any that comes back later.
  void close();
  /// For a connection that its room did not take. Unless it is closed or refused, it is routed
  /// again.
  void take_back(const std::shared_ptr<SessionConnection>& connection,
                 std::optional<Refused> refusal);

 private:
  void on_hello(const std::shared_ptr<SessionConnection>& connection) override;
  void on_closed(Connection& connection) override;

  void warn_of_exposure(const ServerOptions& options) const;
  void listen_for_quic(const ServerOptions& options);
  void accept();
  void accept(ListeningPort& port);
  void admit(ListeningPort& port);
  void admit(const boost::asio::ip::udp::endpoint& from,
             const std::function<QuicArrival()>& accept);
  void serve(bool http, ClientSocket socket, Visitor visitor);
  void pause(const std::string& cause);
  void add(const std::shared_ptr<Connection>& connection);
  void route(const std::shared_ptr<SessionConnection>& connection, std::optional<Refused> refusal);
  void check_time();
  std::vector<std::shared_ptr<Connection>> listed() const;

  boost::asio::io_context& io_;
  AdmissionControl& admission_;
  ConnectionLimiter& limiter_;
  Reception reception_;
  Router route_;
  std::shared_ptr<const TlsContext> tls_;
  // For other threads, which must not read `tls_`.
  bool encrypts_;
  std::optional<WebSite> site_;
  std::optional<HttpPort> web_;
  ListeningPort tcp_port_;
  ListeningPort http_port_;
  std::optional<QuicPort> quic_port_;
  boost::asio::steady_timer timer_;
  TimePoint next_pause_warning_;
  bool closed_ = false;
  std::unordered_map<const Connection*, std::shared_ptr<Connection>> connections_;
  SpareConnections spare_;
  std::optional<boost::asio::thread_pool> disk_thread_;
};

}  // namespace tickwire::detail
