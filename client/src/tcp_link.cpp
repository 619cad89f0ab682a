// Links over TCP or TLS, bare or in a WebSocket. A connection lives on the thread that runs its
// io_context. Its link reaches it by posting, and through an inbox, which is the only thing that
// has a lock.
#include "tcp_link.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "address.hpp"
#include "tickwire/error.hpp"
#include "web_socket_layer.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Tcp = asio::ip::tcp;
using LinkClock = std::chrono::steady_clock;
using LinkExecutor = asio::io_context::executor_type;

constexpr std::size_t inbox_limit_bytes = std::size_t{4} << 20U;
// Thousands of quiet connections stay small, and a busy one grows.
constexpr std::size_t smallest_read_bytes = std::size_t{4} << 10U;
constexpr std::size_t largest_read_bytes = std::size_t{256} << 10U;
constexpr std::chrono::milliseconds parting_time{1000};

bool uses_tls(const Address& address) {
  return address.transport == Transport::tls || address.transport == Transport::wss;
}

bool uses_web_socket(const Address& address) {
  return address.transport == Transport::ws || address.transport == Transport::wss;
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

class LinkInbox {
 public:
  /// Returns whether there is room for more. If not, a later `take` says when there is.
  bool put(LinkEvent event) {
    std::unique_lock lock{mutex_};
    bytes_ += event.data.size() + sizeof event;
    events_.push_back(std::move(event));
    const bool room = bytes_ < inbox_limit_bytes;
    full_ = !room;
    lock.unlock();
    filled_.notify_one();
    return room;
  }

  std::optional<LinkEvent> take(bool& has_room_again) {
    const std::lock_guard lock{mutex_};
    if (events_.empty()) return std::nullopt;
    LinkEvent event = std::move(events_.front());
    events_.pop_front();
    bytes_ -= event.data.size() + sizeof event;
    has_room_again = bytes_ < inbox_limit_bytes / 2 && std::exchange(full_, false);
    return event;
  }

  bool empty() {
    const std::lock_guard lock{mutex_};
    return events_.empty();
  }

  void wait(TimePoint until) {
    std::unique_lock lock{mutex_};
    filled_.wait_until(lock, until, [this] { return !events_.empty(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<LinkEvent> events_;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

// NOLINTBEGIN(misc-no-recursion): a handler starts the next operation, which returns at once.
class LinkConnection : public std::enable_shared_from_this<LinkConnection> {
 public:
  LinkConnection(const LinkExecutor& executor, Address address, const TlsContext* tls,
                 std::string hello, std::weak_ptr<std::function<void()>> on_event)
      : address_(std::move(address)),
        on_event_(std::move(on_event)),
        resolver_(executor),
        stream_(LinkSocket(executor), tls != nullptr ? tls->connect(address_.host) : nullptr),
        timer_(executor),
        queued_(std::move(hello)) {
    if (uses_web_socket(address_)) web_socket_ = make_web_socket_layer(stream_);
  }

  LinkInbox& inbox() { return inbox_; }

  void start() {
    resolver_.async_resolve(
        address_.host, std::to_string(address_.port), Tcp::resolver::numeric_service,
        [this, self = shared_from_this()](error_code error, const auto& endpoints) {
          if (error) return lose("cannot find the host " + address_.host + ": " + error.message());
          if (phase_ == Phase::opening) dial(endpoints);
        });
  }

  void send(const std::string& frames) {
    queued_ += frames;
    write();
  }

  void read() {
    if (phase_ == Phase::closed || std::exchange(reading_, true)) return;
    auto done = [this, self = shared_from_this()](error_code error, std::size_t size) {
      reading_ = false;
      received(error, size);
    };
    if (web_socket_) return web_socket_->read_some(asio::buffer(buffer_), std::move(done));
    stream_.async_read_some(asio::buffer(buffer_), std::move(done));
  }

  // To close with bytes unread would reset the connection, and the server could lose our last
  // words. So this reads on until the server hangs up.
  void part() {
    if (phase_ != Phase::open) return close();
    phase_ = Phase::parting;
    timer_.expires_after(parting_time);
    timer_.async_wait([this, self = shared_from_this()](error_code) { close(); });
    write();
    read();
  }

 private:
  enum class Phase { opening, open, parting, closed };

  void dial(const Tcp::resolver::results_type& endpoints) {
    asio::async_connect(stream_.socket(), endpoints,
                        [this, self = shared_from_this()](error_code error, const Tcp::endpoint&) {
                          // Asio reports a socket that it could not open as a cancellation.
                          if (error == asio::error::operation_aborted && phase_ == Phase::opening) {
                            error = asio::error::no_descriptors;
                          }
                          if (error) return fail_to_connect(error);
                          if (phase_ != Phase::opening) return;
                          std::ignore = stream_.socket().set_option(Tcp::no_delay(true), error);
                          std::ignore = stream_.socket().non_blocking(true, error);
                          if (error) return fail_to_connect(error);
                          if (stream_.encrypted()) return encrypt();
                          upgrade();
                        });
  }

  void fail_to_connect(error_code error) {
    lose("cannot connect to " + address_.authority() + ": " + explain(error));
  }

  std::string explain(error_code error) const {
    const std::string failure = stream_.tls_failure();
    return failure.empty() ? error.message() : failure;
  }

  void encrypt() {
    stream_.async_handshake([this, self = shared_from_this()](error_code error, std::size_t) {
      if (error) return fail_to_connect(error);
      if (phase_ == Phase::opening) upgrade();
    });
  }

  void upgrade() {
    if (!web_socket_) return begin();
    web_socket_->open(address_, [this, self = shared_from_this()](std::string failure) {
      if (!failure.empty()) return lose(std::move(failure));
      if (phase_ == Phase::opening) begin();
    });
  }

  void begin() {
    phase_ = Phase::open;
    beat();
    read();
  }

  void beat() {
    if (phase_ != Phase::open) return;
    // Behind a write that is stuck, heartbeats would only pile up.
    if (writing_.empty() || queued_.empty()) send(heartbeat_frame(LinkClock::now()));
    timer_.expires_after(heartbeat_interval);
    timer_.async_wait([this, self = shared_from_this()](error_code) { beat(); });
  }

  void write() {
    if (phase_ == Phase::opening || phase_ == Phase::closed || !writing_.empty()) return;
    if (queued_.empty()) {
      if (phase_ == Phase::parting) end_writing();
      return;
    }
    writing_.swap(queued_);
    // A failure is left for the reading side to report, after the server's reason for it.
    auto done = [this, self = shared_from_this()](error_code, std::size_t) {
      writing_.clear();
      write();
    };
    if (web_socket_) return web_socket_->write(asio::buffer(writing_), std::move(done));
    asio::async_write(stream_, asio::buffer(writing_), std::move(done));
  }

  void end_writing() {
    if (web_socket_) return web_socket_->end([this, self = shared_from_this()] { close(); });
    std::ignore = stream_.end_writing();
  }

  void received(error_code error, std::size_t size) {
    if (error == asio::error::eof) return lose(address_.authority() + " closed the connection");
    if (error) {
      return lose("lost the connection to " + address_.authority() + ": " + explain(error));
    }
    if (phase_ != Phase::open || size == 0) return read();
    const bool room = report({false, buffer_.substr(0, size), LinkClock::now()});
    if (size == buffer_.size() && size < largest_read_bytes) buffer_.resize(2 * size);
    if (room) read();
  }

  bool report(LinkEvent event) {
    const bool room = inbox_.put(std::move(event));
    if (const auto on_event = on_event_.lock()) (*on_event)();
    return room;
  }

  void lose(std::string why) {
    if (phase_ < Phase::parting) report({true, std::move(why), LinkClock::now()});
    close();
  }

  void close() {
    phase_ = Phase::closed;
    stream_.close();
    resolver_.cancel();
    timer_.cancel();
  }

  Address address_;
  std::weak_ptr<std::function<void()>> on_event_;
  LinkInbox inbox_;
  Tcp::resolver resolver_;
  LinkStream stream_;
  std::unique_ptr<WebSocketLayer> web_socket_;
  asio::steady_timer timer_;
  Phase phase_ = Phase::opening;
  std::string queued_;
  std::string writing_;
  std::string buffer_ = std::string(smallest_read_bytes, '\0');
  bool reading_ = false;
};
// NOLINTEND(misc-no-recursion)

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
  state_->context.run_for(2 * parting_time);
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
