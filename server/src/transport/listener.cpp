#include "transport/listener.hpp"

#include <spdlog/logger.h>

#include <boost/asio/post.hpp>

#include "admission/token_reader.hpp"
#include "game/settings.hpp"
#include "quic/quic_session_connection.hpp"
#include "transport/proxy_header_connection.hpp"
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
      reception_(options, admission, limiter),
      route_(std::move(route)),
      tls_(tls_of(options)),
      encrypts_(tls_ != nullptr),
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
                        .reception = reception_,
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
  if (same) same->scheme = encrypts_ ? Scheme::quic : Scheme::udp;
  return same;
}

void Listener::open() {
  if (quic_port_) quic_port_->open();
  check_time();
}

void Listener::read_certificate(const std::string& certificate, const std::string& key) {
  auto fresh = server_tls(certificate, key);
  if (quic_port_) quic_port_->read_certificate(certificate, key);
  boost::asio::post(io_, [this, tls = std::move(fresh)] { tls_ = tls; });
}

void Listener::warn_of_exposure(const ServerOptions& options) const {
  if (tcp_port_.loopback && http_port_.loopback) return;
  if (!needs_tokens(options)) {
    admission_.log()->info(
        options.allow_spectators
            ? "there is no key, so anyone may play, and anyone may see everything"
            : "there is no key, so anyone may play; spectators need a loopback port");
  } else if (!tls_) {
    admission_.log()->warn("there is no TLS, so tokens travel in the clear unless a proxy adds it");
  }
}

std::string Listener::http_url() const {
  return http_address() ? (encrypts_ ? "https://" : "http://") + http_address()->authority() : "";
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
  // A probe cannot wait for a vacancy, so the HTTP port goes on.
  const auto must_wait = [&] { return &port == &tcp_port_ && reception_.is_full(); };
  if (port.arrived && !must_wait()) admit(port);
  if (must_wait()) return pause("the limit of connections is reached");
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

// A client that is refused here turns to TCP, where it can wait for a vacancy.
void Listener::admit(const boost::asio::ip::udp::endpoint& from,
                     const std::function<QuicArrival()>& accept) {
  if (!tcp_port_.acceptor.is_open() || reception_.is_full()) return;
  auto visitor = reception_.receive(from.address(), from.port(), tcp_port_.loopback);
  if (!visitor) return;
  add(make_quic_connection(*this, std::move(visitor->permit), admission_, std::move(visitor->peer),
                           accept(), site_ ? &*site_ : nullptr, io_.get_executor()));
}

void Listener::admit(ListeningPort& port) {
  ClientSocket socket = std::move(port.arrived.value());
  port.arrived.reset();
  auto visitor = reception_.receive(port.peer.address(), port.peer.port(), port.loopback);
  if (!visitor || !prepare_socket(socket)) return;
  const bool http = &port == &http_port_;
  if (reception_.proxies().empty()) return serve(http, std::move(socket), std::move(*visitor));
  add(std::make_shared<ProxyHeaderConnection>(static_cast<ConnectionOwner&>(*this), reception_,
                                              admission_, std::move(*visitor), std::move(socket),
                                              std::bind_front(&Listener::serve, this, http)));
}

void Listener::serve(bool http, ClientSocket socket, Visitor visitor) {
  auto& [peer, permit] = visitor;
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
  if (connection->permit()->is_spare) spare_.add(*connection);
  connection->start();
}

void Listener::on_closed(Connection& connection) {
  spare_.remove(connection);
  connections_.erase(&connection);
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
