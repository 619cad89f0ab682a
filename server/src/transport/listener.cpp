#include "transport/listener.hpp"

#include <spdlog/logger.h>

#include <boost/asio/post.hpp>

#include "game/settings.hpp"
#include "quic/quic_session_connection.hpp"
#include "transport/tcp_connection.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds listener_check_interval{250};
constexpr std::chrono::seconds pause_warning_interval{10};

constexpr const char* answer_to_plain_http =
    "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: text/plain\r\n"
    "Content-Length: 52\r\n\r\nthis port speaks only TLS; write https:// or wss://\n";

std::shared_ptr<const TlsContext> tls_of(const ServerOptions& options) {
  if (options.tls_cert.empty() && options.tls_key.empty()) return nullptr;
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    throw OptionError("TLS needs both a certificate and its key");
  }
  return server_tls(options.tls_cert, options.tls_key);
}

}  // namespace

Listener::Listener(boost::asio::io_context& io, const ServerOptions& options,
                   AdmissionControl& admission, ConnectionLimiter& limiter, Page game_page,
                   StatusSource& status, Router route)
    : io_(io),
      admission_(admission),
      limiter_(limiter),
      route_(std::move(route)),
      tls_(tls_of(options)),
      site_(options.http == "off" ? std::nullopt
                                  : std::make_optional<WebSite>(options, game_page, status)),
      tcp_port_(io, options.listen),
      http_port_(io, options.http),
      timer_(io) {
  if (options.quic) listen_for_quic(options);
  if (tls_ && tcp_port_.address) tcp_port_.address->scheme = Scheme::tls;
  warn_of_exposure(options);
  if (!site_) return;
  if (quic_port_) {
    site_->offer({address().value().port, http_address().value().port,
                  [this] { return quic_port_->browser_certificate_hash(); }});
  }
  const auto on_disk_thread = [this](std::function<void()> job) {
    boost::asio::post(disk_thread_ ? *disk_thread_ : disk_thread_.emplace(1), std::move(job));
  };
  web_.emplace(HttpPort{.site = *site_,
                        .admission = admission,
                        .disk = on_disk_thread,
                        .on_upgrade = [this](const auto& connection) { add(connection); }});
}

void Listener::listen_for_quic(const ServerOptions& options) {
  if (!quic_is_built()) throw Error(quic_is_missing);
  if (!address()) throw OptionError("QUIC uses the port that TCP listens on, and that is off");
  // A port that the kernel has picked for TCP may be in use for UDP.
  for (int tries = Address::parse_listener(options.listen).port == 0 ? 20 : 1; !quic_port_;) {
    const auto local = tcp_port_.acceptor.local_endpoint();
    try {
      quic_port_.emplace(io_, boost::asio::ip::udp::endpoint(local.address(), local.port()),
                         options, admission_.counters(),
                         [this](const auto& from, const auto& accept) { admit(from, accept); });
    } catch (const boost::system::system_error& error) {
      const std::string where = "UDP " + address_of(local).authority();
      if (--tries == 0) throw Error(cannot_listen(where, error.code()));
      tcp_port_ = ListeningPort(io_, options.listen);
    }
  }
}

std::optional<Address> Listener::quic_address() const {
  std::optional<Address> same = quic_port_ ? address() : std::nullopt;
  if (same) same->scheme = tls_ ? Scheme::quic : Scheme::udp;
  return same;
}

void Listener::open() {
  if (quic_port_) quic_port_->open();
  check_time();
}

void Listener::warn_of_exposure(const ServerOptions& options) const {
  if (tcp_port_.loopback && http_port_.loopback) return;
  if (!options.auth_key) {
    admission_.log()->info(
        options.allow_spectators
            ? "there is no key, so anyone may play, and anyone may see everything"
            : "there is no key, so anyone may play; spectators need a loopback port");
  } else if (!tls_) {
    admission_.log()->warn("there is no TLS, so tokens travel in the clear unless a proxy adds it");
  }
}

std::string Listener::http_url() const {
  return http_address() ? (tls_ ? "https://" : "http://") + http_address()->authority() : "";
}

void Listener::close() {
  closed_ = true;
  limiter_.on_next_vacancy(nullptr);
  tcp_port_.close();
  http_port_.close();
  timer_.cancel();
  for (const auto& connection : listed()) connection->close();
  if (quic_port_) quic_port_->close();
  disk_thread_.reset();
}

void Listener::accept() {
  accept(tcp_port_);
  accept(http_port_);
}

void Listener::accept(ListeningPort& port) {
  if (port.accepting || !port.acceptor.is_open()) return;
  const std::size_t most = admission_.limits().connections;
  if (port.arrived && limiter_.taken() < most) admit(port);
  if (limiter_.taken() >= most) return pause("the limit of connections is reached");
  port.accepting = true;
  port.acceptor.async_accept(
      port.peer, [this, &port](boost::system::error_code error, ClientSocket::Plain socket) {
        port.accepting = false;
        if (!port.acceptor.is_open()) return;
        // Retrying at once would spin, for instance while the process is out
        // of descriptors.
        if (error) return pause(error.message());
        port.arrived.emplace(std::move(socket));
        accept(port);
      });
}

// It ends when a connection closes, or else at the next check of time.
void Listener::pause(const std::string& cause) {
  limiter_.on_next_vacancy([this] { boost::asio::post(io_, [this] { accept(); }); });
  const TimePoint now = std::chrono::steady_clock::now();
  if (now < next_pause_warning_) return;
  next_pause_warning_ = now + pause_warning_interval;
  admission_.log()->warn("new clients have to wait, with {} connections open: {}", limiter_.taken(),
                         cause);
}

template <class Endpoint>
std::pair<ConnectionLimiter::Permit, Peer> Listener::count_in(const Endpoint& from,
                                                              bool on_loopback_port) {
  const Address address = address_of(from);
  ConnectionLimiter::Ticket ticket =
      limiter_.take(counted_address(from.address()), std::chrono::steady_clock::now());
  Peer peer{address.authority(), address.host, on_loopback_port, std::move(ticket.refusal)};
  if (!ticket.permit && peer.refusal)
    admission_.note_refusal(*admission_.log(), peer.name, *peer.refusal);
  return {std::move(ticket.permit), std::move(peer)};
}

// A client that is refused here turns to TCP, where it can wait for a vacancy.
void Listener::admit(const boost::asio::ip::udp::endpoint& from,
                     const std::function<QuicArrival()>& accept) {
  if (!tcp_port_.acceptor.is_open() || limiter_.taken() >= admission_.limits().connections) return;
  auto [permit, peer] = count_in(from, tcp_port_.loopback);
  if (!permit) return;
  add(make_quic_connection(*this, std::move(permit), admission_, std::move(peer), accept(),
                           site_ ? &*site_ : nullptr, io_.get_executor()));
}

void Listener::admit(ListeningPort& port) {
  ClientSocket socket = std::move(port.arrived.value());
  port.arrived.reset();
  auto [permit, peer] = count_in(port.peer, port.loopback);
  if (!permit || !prepare_socket(socket)) return;

  const bool http = &port == &http_port_;
  std::unique_ptr<TlsSession> tls;
  if (tls_) {
    tls = tls_->accept(http ? answer_to_plain_http
                            : close_frame(CloseCode::refused,
                                          "this port speaks only TLS; write tls://",
                                          name_of(Refusal::tls)));
  }
  ClientStream stream{std::move(socket), std::move(tls)};
  const auto connection = http ? make_http_connection(*this, std::move(permit), web_.value(),
                                                      std::move(peer), std::move(stream))
                               : make_tcp_connection(*this, std::move(permit), admission_,
                                                     std::move(peer), std::move(stream));
  add(connection);
}

void Listener::add(const std::shared_ptr<Connection>& connection) {
  connections_[connection.get()] = connection;
  connection->start();
}

// Put off, so that the read which brought the hello has returned before another thread comes.
void Listener::on_hello(const std::shared_ptr<SessionConnection>& connection) {
  connections_.erase(connection.get());
  connection->set_owner(nullptr);
  boost::asio::post(io_, [this, connection] { route(connection, std::nullopt); });
}

void Listener::take_back(const std::shared_ptr<SessionConnection>& connection,
                         std::optional<Refused> refusal) {
  connection->move_to(io_.get_executor());
  if (connection->closed()) return;
  boost::asio::post(io_, [this, connection, why = std::move(refusal)] { route(connection, why); });
}

void Listener::route(const std::shared_ptr<SessionConnection>& connection,
                     std::optional<Refused> refusal) {
  if (closed_) return connection->close();
  if (!refusal && !connection->session().closed()) {
    try {
      return route_(connection);
    } catch (const Refused& refused) {
      refusal = refused;
    } catch (const ServerStopping& error) {
      connection->session().close(error.code, error.what());
    }
  }
  if (refusal) connection->session().refuse(*refusal);
  connections_[connection.get()] = connection;
  connection->set_owner(this);
  connection->resume();
}

std::vector<std::shared_ptr<Connection>> Listener::listed() const {
  std::vector<std::shared_ptr<Connection>> list;
  list.reserve(connections_.size());
  for (const auto& [key, connection] : connections_) list.push_back(connection);
  return list;
}

void Listener::check_time() {
  if (closed_) return;
  timer_.expires_after(listener_check_interval);
  timer_.async_wait([this](boost::system::error_code) { check_time(); });
  const TimePoint now = std::chrono::steady_clock::now();
  for (const auto& connection : listed()) connection->check_time(now);
  if (quic_port_) quic_port_->check_time(now);
  accept();
}

}  // namespace tickwire::detail
