#include "network.hpp"

#include <spdlog/logger.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <exception>
#include <vector>

#include "http_connection.hpp"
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

struct ListeningPort {
  explicit ListeningPort(asio::io_context& io) : acceptor(io) {}

  void bind(asio::io_context& io, const std::string& where) {
    if (where == "off") return;
    acceptor = listen_on(io, Address::parse_listener(where));
    address = address_of(acceptor.local_endpoint());
  }

  void close() {
    boost::system::error_code ignored;
    std::ignore = acceptor.close(ignored);
    arrived.reset();
  }

  tcp::acceptor acceptor;
  std::optional<Address> address;
  bool accepting = false;
  // It waits here if the other port has meanwhile taken the last place.
  std::optional<tcp::socket> arrived;
  tcp::endpoint peer;
};

}  // namespace

class Network::State {
 public:
  State(const ServerOptions& options, Page game_page, ServerStatus& shared, Logger logger)
      : log(std::move(logger)),
        status(shared),
        most_connections(options.limits.connections),
        limits{.frame_bytes = options.limits.message_bytes,
               .send_queue_bytes = options.room.send_queue_bytes,
               .handshake_time = options.limits.handshake_time,
               .idle_time = options.limits.idle_time,
               .drain_time = options.limits.drain_time} {
    if (options.http != "off") site.emplace(options, game_page, status);
    tcp_port.bind(io, options.listen);
    http_port.bind(io, options.http);
  }

  void open(Feed& served) {
    feed = &served;
    if (site) {
      web.emplace(HttpPort{
          .site = *site,
          .feed = served,
          .limits = limits,
          .log = log,
          .disk = [this](std::function<void()> job) { asio::post(disk(), std::move(job)); },
          .on_request_closed = [this] { vacate(open_requests); },
          .on_upgrade = [this](const auto& connection) { add_client(connection); },
          .on_web_socket_closed = [this] { vacate(status.clients); }});
    }
    accept();
  }

  std::size_t open_connections() const { return status.clients + open_requests; }

  void accept() {
    accept(tcp_port);
    accept(http_port);
  }

  void accept(ListeningPort& port) {
    if (port.accepting || !port.acceptor.is_open()) return;
    if (port.arrived && open_connections() < most_connections) admit(port);
    if (open_connections() >= most_connections) {
      return warn_of_pause("the limit of connections is reached");
    }
    port.accepting = true;
    port.acceptor.async_accept(port.peer,
                               [this, &port](boost::system::error_code error, tcp::socket socket) {
                                 port.accepting = false;
                                 if (!port.acceptor.is_open()) return;
                                 // Retrying at once would spin, for instance while the process is
                                 // out of descriptors.
                                 if (error) return warn_of_pause(error.message());
                                 port.arrived.emplace(std::move(socket));
                                 accept(port);
                               });
  }

  void admit(ListeningPort& port) {
    tcp::socket socket = std::move(*port.arrived);
    port.arrived.reset();
    const std::string peer = address_of(port.peer).authority();
    if (&port == &tcp_port) {
      return add_client(std::make_shared<TcpConnection>(std::move(socket), *feed, limits, log, peer,
                                                        [this] { vacate(status.clients); }));
    }
    ++open_requests;
    requests.emplace_back(make_http_connection(std::move(socket), peer, *web))->start();
  }

  void add_client(const std::shared_ptr<Connection>& connection) {
    ++status.clients;
    connections.push_back(connection);
    connection->start();
  }

  // Accepting is put off, since the caller may be walking the list that it would add to.
  void vacate(std::size_t& count) {
    --count;
    if (!tcp_port.accepting || (site && !http_port.accepting)) asio::post(io, [this] { accept(); });
  }

  // Apart from the worker, so that a slow disk holds up no snapshot.
  asio::thread_pool& disk() { return disk_thread ? *disk_thread : disk_thread.emplace(1); }

  void warn_of_pause(const std::string& cause) {
    const TimePoint now = std::chrono::steady_clock::now();
    if (now < next_accept_warning) return;
    next_accept_warning = now + accept_warning_interval;
    log->warn("new clients have to wait, with {} connections open: {}", open_connections(), cause);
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
  ServerStatus& status;
  std::size_t most_connections;
  SessionLimits limits;
  Feed* feed = nullptr;
  std::optional<WebSite> site;
  std::optional<HttpPort> web;

  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  asio::steady_timer timer{io};
  bool timer_is_set = false;

  ListeningPort tcp_port{io};
  ListeningPort http_port{io};
  TimePoint next_accept_warning;

  // Closed ones stay until the next check of time.
  std::vector<std::shared_ptr<Connection>> connections;
  std::vector<std::shared_ptr<Connection>> requests;
  std::size_t open_requests = 0;

  asio::thread_pool worker{1};
  std::optional<asio::thread_pool> disk_thread;
};

Network::Network(const ServerOptions& options, Page game_page, ServerStatus& status, Logger log)
    : state_(std::make_unique<State>(options, game_page, status, std::move(log))) {}

Network::~Network() = default;

const std::optional<Address>& Network::address() const { return state_->tcp_port.address; }

const std::optional<Address>& Network::http_address() const { return state_->http_port.address; }

Executor Network::executor() {
  return [this](std::function<void()> job) { state_->run_on_worker(std::move(job)); };
}

void Network::open(Feed& feed) { state_->open(feed); }

void Network::stop_accepting() { state_->tcp_port.close(); }

void Network::close() {
  state_->tcp_port.close();
  state_->http_port.close();
  for (auto* list : {&state_->connections, &state_->requests}) {
    for (const auto& connection : *list) connection->close();
    list->clear();
  }
  state_->disk_thread.reset();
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
  for (auto* list : {&state_->connections, &state_->requests}) {
    for (const auto& connection : *list) connection->check_time(now);
    std::erase_if(*list, [](const auto& connection) { return connection->closed(); });
  }
  state_->accept();
}

}  // namespace tickwire::detail
