// Transports over TCP or TLS, bare or in a WebSocket. A transport reaches its connection only by
// posting, and through the connection's inbox.
#include "transport/socket_transport.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <map>
#include <thread>
#include <utility>

#include "tickwire/error.hpp"
#include "transport/socket_connection.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;

bool uses_tls(const Address& address) {
  return address.scheme == Scheme::tls || address.scheme == Scheme::wss;
}

// Null for an address without TLS.
std::shared_ptr<const TlsContext> trust_for(const Address& address, const std::string& ca) {
  if (uses_tls(address) && !tls_is_built()) {
    throw Error("cannot reach " + address.url() + ": " + tls_is_missing);
  }
  if (uses_tls(address)) return client_tls(ca);
  if (ca.empty()) return nullptr;
  throw Error(address.url() + " is not encrypted, so " + ca +
              " would check nothing; write tls:// or wss://");
}

// A transport on an io_context that its owner runs.
class SocketTransport : public ClientTransport {
 public:
  SocketTransport(asio::io_context& context, const Address& address,
                  std::shared_ptr<const TlsContext> tls, std::function<void()> on_event)
      : context_(context), address_(address), tls_(std::move(tls)) {
    if (uses_web_socket(address) && !web_sockets_are_built()) {
      throw Error("cannot reach " + address.url() +
                  ": this build has no WebSocket; use tcp://, or build with -DTICKWIRE_HTTP=ON");
    }
    if (on_event) on_event_ = std::make_shared<std::function<void()>>(std::move(on_event));
  }
  ~SocketTransport() override { SocketTransport::disconnect(); }

  void connect(std::string hello) override {
    disconnect();
    connection_ = std::make_shared<SocketConnection>(context_.get_executor(), address_, tls_.get(),
                                                     std::move(hello), on_event_);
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
    std::optional<TransportEvent> event = connection_->inbox().take(has_room_again);
    if (has_room_again) asio::post(context_, [connection = connection_] { connection->read(); });
    return event;
  }

  void wait(TimePoint until) override {
    if (!connection_) return std::this_thread::sleep_until(until);
    connection_->inbox().wait(until);
  }

  TimePoint now() const override { return TransportClock::now(); }

 private:
  asio::io_context& context_;
  Address address_;
  std::shared_ptr<const TlsContext> tls_;
  std::shared_ptr<std::function<void()>> on_event_;
  std::shared_ptr<SocketConnection> connection_;
};

struct TransportContext {
  asio::io_context context{1};
  asio::executor_work_guard<TransportExecutor> work{context.get_executor()};
};

class ThreadedTransport : private TransportContext, public SocketTransport {
 public:
  ThreadedTransport(const Address& address, const std::string& ca)
      : SocketTransport(context, address, trust_for(address, ca), {}),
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
  // By URL and file, since reading the authorities takes far longer than a handshake.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const TlsContext>> trust;
};

TransportLoop::TransportLoop() : state_(std::make_unique<State>()) {}

TransportLoop::~TransportLoop() {
  state_->work.reset();
  state_->context.run_for(2 * SocketConnection::parting_time);
}

std::unique_ptr<ClientTransport> TransportLoop::open(const Address& address, const std::string& ca,
                                                     std::function<void()> on_event) {
  auto& tls = state_->trust[{address.url(), ca}];
  if (!tls) tls = trust_for(address, ca);
  return std::make_unique<SocketTransport>(state_->context, address, tls, std::move(on_event));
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
