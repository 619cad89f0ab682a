// UDP on loopback, for tests that stand between a client and its server.
#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/post.hpp>
#include <mutex>
#include <string>
#include <thread>

namespace tickwire::test {

inline boost::asio::ip::udp::endpoint udp_at(std::uint16_t port, const char* host = "127.0.0.1") {
  return {boost::asio::ip::make_address(host), port};
}

/// Passes one client's packets to a server and back. Nothing listens on TCP at its port, so a
/// client that gets through is on QUIC.
class UdpRelay {
 public:
  explicit UdpRelay(std::uint16_t server_port) : server_(udp_at(server_port)) {
    listen(outer_, client_, [this](boost::asio::const_buffer bytes) {
      inner_.send_to(bytes, server_);
      const std::scoped_lock lock{mutex_};
      last_from_client_.assign(static_cast<const char*>(bytes.data()), bytes.size());
    });
    move_to("127.0.0.1");
    thread_ = std::thread([this] { io_.run(); });
  }
  UdpRelay(const UdpRelay&) = delete;
  UdpRelay& operator=(const UdpRelay&) = delete;
  ~UdpRelay() {
    io_.stop();
    thread_.join();
  }

  std::string address() const { return "udp://127.0.0.1:" + std::to_string(port_); }
  /// From now on the server sees the client at another port of that address, and only there.
  void move_to(const char* host) {
    boost::asio::post(io_, [this, host] {
      inner_ = Socket(io_, udp_at(0, host));
      listen(inner_, sender_, [this](auto bytes) { outer_.send_to(bytes, client_); });
    });
  }

  std::string last_from_client() {
    const std::scoped_lock lock{mutex_};
    return last_from_client_;
  }

  std::atomic<bool> dead = false;

 private:
  using Socket = boost::asio::ip::udp::socket;
  using Endpoint = boost::asio::ip::udp::endpoint;
  using Pass = std::function<void(boost::asio::const_buffer)>;

  // NOLINTBEGIN(misc-no-recursion): it returns at once.
  void listen(Socket& socket, Endpoint& from, const Pass& pass) {
    const auto buffer = std::make_shared<std::array<char, 2000>>();
    socket.async_receive_from(
        boost::asio::buffer(*buffer), from,
        [=, this, &socket, &from](boost::system::error_code error, std::size_t size) {
          if (error) return;
          if (!dead) pass(boost::asio::buffer(*buffer, size));
          listen(socket, from, pass);
        });
  }
  // NOLINTEND(misc-no-recursion)

  boost::asio::io_context io_;
  Socket outer_{io_, udp_at(0)};
  Socket inner_{io_, udp_at(0)};
  std::uint16_t port_ = outer_.local_endpoint().port();
  Endpoint server_;
  Endpoint client_;
  Endpoint sender_;
  std::mutex mutex_;
  std::string last_from_client_;
  std::thread thread_;
};

}  // namespace tickwire::test
