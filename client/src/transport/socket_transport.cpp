// Transports over real sockets. A transport reaches its connection only by
// posting, and through the connection's inbox.
#include "transport/socket_transport.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <map>
#include <thread>
#include <utility>

#include "tickwire/error.hpp"
#include "transport/fallback_connection.hpp"
#include "transport/socket_connection.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;

// Windows builds have no QUIC, and a game's one address must work for all of its players. On other
// systems QUIC can be had, so a build without it says so.
#ifdef _WIN32
constexpr bool does_without_quic = true;
#else
constexpr bool does_without_quic = false;
#endif

// What an address needs of TLS. Reading the authorities takes far longer than a handshake.
struct Trust {
  Trust(const Address& address, const std::string& ca) {
    const Scheme scheme = address.scheme;
    const bool checks = scheme == Scheme::tls || scheme == Scheme::wss || scheme == Scheme::quic;
    const bool dials_quic = is_quic(scheme) && (quic_is_built() || !does_without_quic);
    const char* missing = checks && !tls_is_built()        ? tls_is_missing
                          : dials_quic && !quic_is_built() ? quic_is_missing
                                                           : nullptr;
    if (missing != nullptr) throw Error("cannot reach " + address.url() + ": " + missing);
    if (!checks && !ca.empty()) {
      throw Error(
          address.url() +
          (scheme == Scheme::udp
               ? " checks no certificate, so " + ca + " would check nothing; write quic://"
               : " is not encrypted, so " + ca + " would check nothing; write tls:// or wss://"));
    }
    if (checks) tls = client_tls(ca);
    if (dials_quic) quic = make_quic_dialer(checks ? std::optional(ca) : std::nullopt);
  }

  std::shared_ptr<const TlsContext> tls;
  std::shared_ptr<const QuicDialer> quic;
};

// A transport on an io_context that its owner runs.
class SocketTransport : public ClientTransport {
 public:
  SocketTransport(asio::io_context& context, const Address& address, Trust trust,
                  const PacketFaults& faults, std::function<void()> on_event)
      : context_(context), address_(address), trust_(std::move(trust)), faults_(faults) {
    if (is_web_socket(address.scheme) && !web_sockets_are_built()) {
      throw Error("cannot reach " + address.url() +
                  ": this build has no WebSocket; use tcp://, or build with -DTICKWIRE_HTTP=ON");
    }
    faults_.loss += address.loss * (1 - faults_.loss);
    faults_.latency += address.latency;
    if (is_quic(address.scheme) && !trust_.quic) address_.scheme = fallback_of(address.scheme);
    if (on_event) on_event_ = std::make_shared<std::function<void()>>(std::move(on_event));
  }
  ~SocketTransport() override { SocketTransport::disconnect(); }

  void connect(std::string hello) override {
    disconnect();
    inbox_ = std::make_shared<TransportInbox>(address_.scheme, on_event_);
    ConnectionPlan plan{context_.get_executor(), address_, trust_.tls, inbox_, std::move(hello)};
    if (trust_.quic) {
      ++faults_.seed;
      connection_ = std::make_shared<FallbackConnection>(std::move(plan), trust_.quic, faults_,
                                                         quic_has_worked_);
    } else {
      connection_ = std::make_shared<SocketConnection>(std::move(plan));
    }
    asio::post(context_, [connection = connection_] { connection->start(); });
  }

  void send(std::string frames) override {
    if (!connection_) return;
    asio::post(context_,
               [connection = connection_, bytes = std::move(frames)] { connection->send(bytes); });
  }

  void disconnect() override {
    if (!connection_) return;
    asio::post(context_, [connection = std::move(connection_)] { connection->part(); });
  }

  std::optional<TransportEvent> next() override {
    if (!connection_) return std::nullopt;
    bool has_room_again = false;
    std::optional<TransportEvent> event = inbox_->take(has_room_again);
    if (event && !event->lost) quic_has_worked_ = is_quic(scheme());
    if (has_room_again) asio::post(context_, [connection = connection_] { connection->read(); });
    return event;
  }

  void wait(TimePoint until) override {
    if (!connection_) return std::this_thread::sleep_until(until);
    inbox_->wait(until);
  }

  TimePoint now() const override { return TransportClock::now(); }
  Scheme scheme() const final { return inbox_ ? inbox_->scheme.load() : address_.scheme; }

 private:
  asio::io_context& context_;
  Address address_;
  Trust trust_;
  PacketFaults faults_;
  bool quic_has_worked_ = false;
  std::shared_ptr<std::function<void()>> on_event_;
  std::shared_ptr<TransportInbox> inbox_;
  std::shared_ptr<ClientConnection> connection_;
};

struct TransportContext {
  asio::io_context context{1};
  asio::executor_work_guard<TransportExecutor> work{context.get_executor()};
};

class ThreadedTransport : private TransportContext, public SocketTransport {
 public:
  ThreadedTransport(const Address& address, const std::string& ca)
      : SocketTransport(context, address, Trust(address, ca), {}, {}),
        thread_([this] { context.run(); }) {}
  ~ThreadedTransport() override {
    SocketTransport::disconnect();
    work.reset();
    thread_.join();
  }

 private:
  std::thread thread_;
};

}  // namespace

std::unique_ptr<ClientTransport> open_transport(const Address& address, const std::string& ca) {
  return std::make_unique<ThreadedTransport>(address, ca);
}

struct TransportLoop::State : TransportContext {
  // By URL and file.
  std::map<std::pair<std::string, std::string>, Trust> trust;
};

TransportLoop::TransportLoop() : state_(std::make_unique<State>()) {}

TransportLoop::~TransportLoop() {
  state_->work.reset();
  state_->context.run_for(2 * ClientConnection::parting_time);
}

std::unique_ptr<ClientTransport> TransportLoop::open(const Address& address, const std::string& ca,
                                                     const PacketFaults& faults,
                                                     std::function<void()> on_event) {
  const Trust& trust = state_->trust.try_emplace({address.url(), ca}, address, ca).first->second;
  return std::make_unique<SocketTransport>(state_->context, address, trust, faults,
                                           std::move(on_event));
}

void TransportLoop::run(TimePoint until) {
  // Bounded, so that a server which never pauses cannot keep the owner from its own work.
  constexpr int most_handlers = 256;
  asio::io_context& context = state_->context;
  if (context.poll_one() == 0 && context.run_one_until(until) == 0) return;
  for (int handled = 1; handled < most_handlers && context.poll_one() != 0; ++handled) {
  }
}

}  // namespace tickwire::detail
