#include "network.hpp"

#include <spdlog/logger.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <exception>
#include <vector>

#include "tcp_connection.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

constexpr std::chrono::seconds accept_warning_interval{10};

Address address_of(const tcp::endpoint& endpoint) {
  return {.host = endpoint.address().to_string(), .port = endpoint.port()};
}

tcp::acceptor listen_on(asio::io_context& io, const Address& address) {
  try {
    const auto found = tcp::resolver{io}.resolve(address.host, std::to_string(address.port),
                                                 tcp::resolver::numeric_service);
    // A name such as localhost often has an IPv6 address too, even where IPv6 is switched off.
    const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
      return entry.endpoint().address().is_v4();
    });
    return {io, (v4 == found.end() ? found.begin() : v4)->endpoint()};
  } catch (const boost::system::system_error& error) {
    const bool in_use = error.code() == asio::error::address_in_use;
    throw Error(
        "cannot listen on " + address.authority() + ": " + error.code().message() +
        (in_use ? "; stop what uses that port, or choose another (0 picks a free one)" : ""));
  }
}

}  // namespace

class Network::State {
 public:
  State(const ServerOptions& options, Logger logger)
      : log(std::move(logger)),
        most_connections(options.limits.connections),
        limits{.frame_bytes = options.limits.message_bytes,
               .send_queue_bytes = options.room.send_queue_bytes,
               .handshake_time = options.limits.handshake_time,
               .idle_time = options.limits.idle_time,
               .drain_time = options.limits.drain_time} {
    if (options.listen == "off") return;
    acceptor = listen_on(io, Address::parse_listener(options.listen));
    address = address_of(acceptor.local_endpoint());
  }

  void accept() {
    if (accepting || !acceptor.is_open()) return;
    if (open_connections >= most_connections) {
      return warn_of_pause("the limit of connections is reached");
    }
    accepting = true;
    acceptor.async_accept(peer, [this](boost::system::error_code error, tcp::socket socket) {
      accepting = false;
      if (!acceptor.is_open()) return;
      // Retrying at once would spin, for instance while the process is out of descriptors.
      if (error) return warn_of_pause(error.message());
      add(std::move(socket));
      accept();
    });
  }

  void add(tcp::socket socket) {
    const auto on_closed = [this] {
      --open_connections;
      accept();
    };
    connections.push_back(std::make_shared<TcpConnection>(std::move(socket), *feed, limits, log,
                                                          address_of(peer).authority(), on_closed));
    ++open_connections;
    connections.back()->start();
  }

  void warn_of_pause(const std::string& cause) {
    const TimePoint now = std::chrono::steady_clock::now();
    if (now < next_accept_warning) return;
    next_accept_warning = now + accept_warning_interval;
    log->warn("new clients have to wait, with {} connections open: {}", open_connections, cause);
  }

  void flush() {
    for (const auto& connection : connections) connection->flush();
  }

  void run_on_worker(std::function<void()> job) {
    asio::post(worker, [this, job = std::move(job)] {
      try {
        job();
        asio::post(io, [this] { flush(); });
      } catch (...) {
        asio::post(io, [failure = std::current_exception()] { std::rethrow_exception(failure); });
      }
    });
  }

  // The timer, unlike a timeout of the context's own, is more precise than a millisecond.
  void wake_by(TimePoint deadline) {
    if (timer_is_set && timer.expiry() <= deadline) return;
    timer_is_set = true;
    timer.expires_at(deadline);
    timer.async_wait([this](boost::system::error_code error) {
      if (!error) timer_is_set = false;
    });
  }

  Logger log;
  std::size_t most_connections;
  SessionLimits limits;
  Feed* feed = nullptr;

  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  asio::steady_timer timer{io};
  bool timer_is_set = false;

  tcp::acceptor acceptor{io};
  std::optional<Address> address;
  tcp::endpoint peer;
  bool accepting = false;
  TimePoint next_accept_warning;

  // Closed ones stay until the next check of time.
  std::vector<std::shared_ptr<TcpConnection>> connections;
  std::size_t open_connections = 0;

  asio::thread_pool worker{1};
};

Network::Network(const ServerOptions& options, Logger log)
    : state_(std::make_unique<State>(options, std::move(log))) {}

Network::~Network() = default;

const std::optional<Address>& Network::address() const { return state_->address; }

Executor Network::executor() {
  return [this](std::function<void()> job) { state_->run_on_worker(std::move(job)); };
}

std::size_t Network::connections() const { return state_->open_connections; }

void Network::open(Feed& feed) {
  state_->feed = &feed;
  state_->accept();
}

void Network::stop_accepting() {
  boost::system::error_code ignored;
  state_->acceptor.close(ignored);
}

void Network::close() {
  stop_accepting();
  for (const auto& connection : state_->connections) connection->close();
  state_->connections.clear();
  state_->worker.stop();
  state_->worker.join();
}

void Network::wait_until(TimePoint deadline) {
  state_->wake_by(deadline);
  state_->io.run_one();
}

void Network::poll(TimePoint deadline) {
  while (state_->io.poll_one() > 0 && std::chrono::steady_clock::now() < deadline) {
  }
}

void Network::wake() {
  asio::post(state_->io, [] {});
}

void Network::flush() { state_->flush(); }

void Network::check_time(TimePoint now) {
  for (const auto& connection : state_->connections) connection->check_time(now);
  std::erase_if(state_->connections, [](const auto& connection) { return connection->closed(); });
  state_->accept();
}

}  // namespace tickwire::detail
