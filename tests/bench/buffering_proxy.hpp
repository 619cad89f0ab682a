#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <chrono>
#include <cstdint>
#include <string>
#include <thread>

namespace thin_links {

/// Passes one connection on to a port of loopback. It reads from the server as fast as that
/// writes, keeps all of it, and hands it to the client at a rate. So the server's socket is never
/// full, as behind a reverse proxy or a router with a deep queue.
class BufferingProxy {
 public:
  explicit BufferingProxy(std::uint16_t server_port) {
    acceptor_.async_accept(client_, [this, server_port](boost::system::error_code error) {
      if (error) return;
      server_.connect({loopback(), server_port});
      client_.set_option(Tcp::no_delay(true));
      server_.set_option(Tcp::no_delay(true));
      read_client();
      read_server();
      pass_on();
    });
    thread_ = std::thread([this] { context_.run(); });
  }
  BufferingProxy(const BufferingProxy&) = delete;
  BufferingProxy& operator=(const BufferingProxy&) = delete;
  ~BufferingProxy() {
    context_.stop();
    thread_.join();
  }

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  /// 0 is no limit, as at first.
  void set_rate(double bytes_per_second) { rate_ = bytes_per_second; }
  /// All that the server has sent.
  std::uint64_t bytes() const { return bytes_; }

 private:
  using Tcp = boost::asio::ip::tcp;
  using Clock = std::chrono::steady_clock;

  static boost::asio::ip::address loopback() { return boost::asio::ip::address_v4::loopback(); }

  // NOLINTBEGIN(misc-no-recursion): a handler starts the next operation, which returns at once.
  void read_client() {
    client_.async_read_some(boost::asio::buffer(up_), [this](auto error, std::size_t size) {
      if (!error) boost::asio::write(server_, boost::asio::buffer(up_, size), error);
      if (!error) read_client();
    });
  }

  void read_server() {
    server_.async_read_some(boost::asio::buffer(down_), [this](auto error, std::size_t size) {
      if (waiting_.empty()) passed_at_ = Clock::now();
      waiting_.append(down_.data(), size);
      bytes_ += size;
      if (!error) read_server();
    });
  }

  void pass_on() {
    const Clock::time_point now = Clock::now();
    const double due = rate_ * std::chrono::duration<double>(now - passed_at_).count();
    const std::size_t size =
        rate_ > 0 ? std::min(waiting_.size(), static_cast<std::size_t>(due)) : waiting_.size();
    boost::system::error_code error;
    if (size > 0) {
      boost::asio::write(client_, boost::asio::buffer(waiting_, size), error);
      waiting_.erase(0, size);
      passed_at_ = now;
    }
    timer_.expires_after(std::chrono::milliseconds(5));
    if (!error) timer_.async_wait([this](boost::system::error_code) { pass_on(); });
  }
  // NOLINTEND(misc-no-recursion)

  boost::asio::io_context context_;
  Tcp::acceptor acceptor_{context_, {loopback(), 0}};
  std::uint16_t port_ = acceptor_.local_endpoint().port();
  Tcp::socket client_{context_};
  Tcp::socket server_{context_};
  boost::asio::steady_timer timer_{context_};
  std::array<char, 4096> up_{};
  std::array<char, 65536> down_{};
  std::string waiting_;
  Clock::time_point passed_at_;
  std::atomic<double> rate_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::thread thread_;
};

}  // namespace thin_links
