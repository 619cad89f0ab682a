// The floor of a server's cost on loopback: one send() for each socket in each tick, and nothing
// else. Another process reads. Prints the CPU time of the sender as a JSON line.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace {

using Seconds = std::chrono::duration<double>;

struct SendLoad {
  std::size_t sockets;
  std::size_t bytes;
  std::size_t tick_rate;
  std::size_t seconds;

  // The first second is a warm-up.
  std::size_t all_ticks() const { return (seconds + 1) * tick_rate; }
};

template <class T>
T checked(T result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

Seconds cpu_time() { return Seconds{static_cast<double>(std::clock()) / CLOCKS_PER_SEC}; }

// Sleeps in epoll as the bots do, since waking the reader is part of what a send() costs.
void read_everything(const sockaddr* address, const SendLoad& load) {
  const int poller = checked(epoll_create1(0), "epoll_create1");
  for (std::size_t i = 0; i < load.sockets; ++i) {
    const int reader = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    checked(connect(reader, address, sizeof(sockaddr_in)), "connect");
    epoll_event event{.events = EPOLLIN, .data = {.fd = reader}};
    checked(epoll_ctl(poller, EPOLL_CTL_ADD, reader, &event), "epoll_ctl");
  }
  std::array<epoll_event, 128> events{};
  std::vector<char> buffer(65536);
  for (std::size_t left = load.all_ticks() * load.sockets * load.bytes; left > 0;) {
    const int ready = checked(epoll_wait(poller, events.data(), events.size(), -1), "epoll_wait");
    for (std::size_t i = 0; i < static_cast<std::size_t>(ready); ++i) {
      const auto count = checked(recv(events[i].data.fd, buffer.data(), buffer.size(), 0), "recv");
      if (count == 0) throw std::runtime_error("a socket closed before all its bytes came");
      left -= static_cast<std::size_t>(count);
    }
  }
}

std::vector<int> accept_readers(int listener, std::size_t count) {
  // So that a reader that failed does not leave this process waiting.
  const timeval patience{.tv_sec = 10, .tv_usec = 0};
  checked(setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), "setsockopt");
  std::vector<int> writers(count);
  for (int& writer : writers) {
    writer = checked(accept(listener, nullptr, nullptr), "accept");
    const int on = 1;
    checked(setsockopt(writer, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
  }
  return writers;
}

void send_ticks(const std::vector<int>& writers, const SendLoad& load, std::size_t ticks) {
  const std::vector<char> message(load.bytes, 'x');
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t tick = 1; tick <= ticks; ++tick) {
    for (const int writer : writers) {
      checked(send(writer, message.data(), message.size(), MSG_NOSIGNAL), "send");
    }
    std::this_thread::sleep_until(
        start + Seconds{static_cast<double>(tick) / static_cast<double>(load.tick_rate)});
  }
}

void measure_sends(const SendLoad& load) {
  const int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
  sockaddr_in loopback{};
  loopback.sin_family = AF_INET;
  loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* address = reinterpret_cast<sockaddr*>(&loopback);
  socklen_t length = sizeof loopback;
  checked(bind(listener, address, length), "bind");
  checked(getsockname(listener, address, &length), "getsockname");
  checked(listen(listener, SOMAXCONN), "listen");

  const pid_t reader = checked(fork(), "fork");
  if (reader == 0) {
    close(listener);
    return read_everything(address, load);
  }
  const std::vector<int> writers = accept_readers(listener, load.sockets);
  send_ticks(writers, load, load.tick_rate);
  const std::size_t ticks = load.all_ticks() - load.tick_rate;
  const Seconds before = cpu_time();
  send_ticks(writers, load, ticks);
  const Seconds cost = (cpu_time() - before) / ticks;

  int status = 0;
  checked(waitpid(reader, &status, 0), "waitpid");
  if (status != 0) throw std::runtime_error("the reader failed");
  std::cout << R"({"cpu_ms_per_tick": )" << cost.count() * 1e3 << "}\n";
}

std::size_t count_argument(const std::string& text) {
  const bool digits = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  const std::size_t count = digits && text.size() <= 6 ? std::stoul(text) : 0;
  if (count == 0) throw std::runtime_error('"' + text + "\" is not a number from 1 to 999999");
  return count;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "usage: bench_send SOCKETS BYTES TICK_RATE SECONDS\n";
    return 2;
  }
  measure_sends({count_argument(argv[1]), count_argument(argv[2]), count_argument(argv[3]),
                 count_argument(argv[4])});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_send: " << error.what() << '\n';
  return 1;
}
