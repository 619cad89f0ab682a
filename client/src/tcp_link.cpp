// Links over TCP or TLS, bare or in a WebSocket. A link reaches its connection only by posting, and
// through the connection's inbox.
#include "tcp_link.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <map>
#include <thread>
#include <utility>

#include "link_connection.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;

bool uses_tls(const Address& address) {
  return address.transport == Transport::tls || address.transport == Transport::wss;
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

// A link on an io_context that the link's owner runs.
class TcpLink : public Link {
 public:
  TcpLink(asio::io_context& context, const Address& address, std::shared_ptr<const TlsContext> tls,
          std::function<void()> on_event)
      : context_(context), address_(address), tls_(std::move(tls)) {
    if (uses_web_socket(address) && !web_sockets_are_built()) {
      throw Error("cannot reach " + address.url() +
                  ": this build has no WebSocket; use tcp://, or build with -DTICKWIRE_HTTP=ON");
    }
    if (on_event) on_event_ = std::make_shared<std::function<void()>>(std::move(on_event));
  }
  ~TcpLink() override { TcpLink::disconnect(); }

  void connect(std::string hello) override {
    disconnect();
    connection_ = std::make_shared<LinkConnection>(context_.get_executor(), address_, tls_.get(),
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

  std::optional<LinkEvent> next() override {
    if (!connection_) return std::nullopt;
    bool has_room_again = false;
    std::optional<LinkEvent> event = connection_->inbox().take(has_room_again);
    if (has_room_again) asio::post(context_, [connection = connection_] { connection->read(); });
    return event;
  }

  void wait(TimePoint until) override {
    while ((!connection_ || connection_->inbox().empty()) && context_.run_one_until(until) != 0) {
    }
  }

  TimePoint now() const override { return LinkClock::now(); }

 protected:
  LinkConnection* connection() const { return connection_.get(); }

 private:
  asio::io_context& context_;
  Address address_;
  std::shared_ptr<const TlsContext> tls_;
  std::shared_ptr<std::function<void()>> on_event_;
  std::shared_ptr<LinkConnection> connection_;
};

struct LinkContext {
  asio::io_context context{1};
  asio::executor_work_guard<LinkExecutor> work{context.get_executor()};
};

class ThreadedLink : private LinkContext, public TcpLink {
 public:
  ThreadedLink(const Address& address, const std::string& ca)
      : TcpLink(context, address, trust_for(address, ca), {}), thread_([this] { context.run(); }) {}
  ~ThreadedLink() override {
    TcpLink::disconnect();
    work.reset();
    thread_.join();
  }

  void wait(TimePoint until) override {
    if (connection() == nullptr) return std::this_thread::sleep_until(until);
    connection()->inbox().wait(until);
  }

 private:
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Link> open_link(const Address& address, const std::string& ca) {
  return std::make_unique<ThreadedLink>(address, ca);
}

struct LinkLoop::State : LinkContext {
  // By URL and file, since reading the authorities takes far longer than a handshake.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const TlsContext>> trust;
};

LinkLoop::LinkLoop() : state_(std::make_unique<State>()) {}

LinkLoop::~LinkLoop() {
  state_->work.reset();
  state_->context.run_for(2 * LinkConnection::parting_time);
}

std::unique_ptr<Link> LinkLoop::open(const Address& address, const std::string& ca,
                                     std::function<void()> on_event) {
  auto& tls = state_->trust[{address.url(), ca}];
  if (!tls) tls = trust_for(address, ca);
  return std::make_unique<TcpLink>(state_->context, address, tls, std::move(on_event));
}

void LinkLoop::run(TimePoint until) {
  // Bounded, so that a server which never pauses cannot keep the owner from its own work.
  constexpr int most_handlers = 256;
  asio::io_context& context = state_->context;
  if (context.poll_one() == 0 && context.run_one_until(until) == 0) return;
  for (int handled = 1; handled < most_handlers && context.poll_one() != 0; ++handled) {
  }
}

}  // namespace tickwire::detail
