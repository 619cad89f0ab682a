#pragma once

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <deque>
#include <string>
#include <system_error>
#include <thread>
#include <tickwire/random.hpp>

namespace lossy_links {

/// Moves the process into a network of its own, in which `far_end` leads back to the process by a
/// link with delay and loss. The kernel's real TCP and UDP run on it. There may be no other thread
/// yet.
class LossyTunnel {
 public:
  static constexpr const char* far_end = "10.77.0.2";

  LossyTunnel(std::chrono::milliseconds one_way, double loss) : one_way_(one_way), loss_(loss) {
    check(::unshare(CLONE_NEWUSER | CLONE_NEWNET), "cannot make a network namespace");
    device_ = check(::open("/dev/net/tun", O_RDWR | O_NONBLOCK), "cannot open /dev/net/tun");
    ifreq request{};
    request.ifr_flags = IFF_TUN | IFF_NO_PI;
    check(::ioctl(device_, TUNSETIFF, &request), "cannot make a tunnel");
    const int control = ::socket(AF_INET, SOCK_DGRAM, 0);
    for (const auto& [what, host] :
         {std::pair(SIOCSIFADDR, "10.77.0.1"), {SIOCSIFDSTADDR, far_end}}) {
      const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {::inet_addr(host)}};
      std::memcpy(&request.ifr_addr, &address, sizeof address);
      check(::ioctl(control, what, &request), "cannot give the tunnel its addresses");
    }
    request.ifr_flags = IFF_UP;
    check(::ioctl(control, SIOCSIFFLAGS, &request), "cannot start the tunnel");
    ::close(control);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) carry();
    });
  }

  std::atomic<bool> blocks_udp = false;

 private:
  using Clock = std::chrono::steady_clock;

  static int check(int result, const char* what) {
    if (result < 0) throw std::system_error(errno, std::system_category(), what);
    return result;
  }

  void carry() {
    const std::chrono::nanoseconds wait =
        on_the_way_.empty() ? one_way_ : on_the_way_.front().first - Clock::now();
    const timespec timeout{0, std::clamp<long>(wait.count(), 0, 100'000'000)};
    pollfd readable{device_, POLLIN, 0};
    ::ppoll(&readable, 1, &timeout, nullptr);
    std::array<char, 2048> packet;
    for (ssize_t size = 0; (size = ::read(device_, packet.data(), packet.size())) > 0;) {
      const bool is_ipv4 = (packet[0] & 0xf0) == 0x40;
      if (!is_ipv4 || random_.chance(loss_) || (blocks_udp && packet[9] == IPPROTO_UDP)) continue;
      // To exchange its two addresses turns it round, and changes no checksum.
      std::swap_ranges(&packet[12], &packet[16], &packet[16]);
      on_the_way_.emplace_back(Clock::now() + one_way_, std::string(packet.data(), size));
    }
    for (; !on_the_way_.empty() && on_the_way_.front().first <= Clock::now();
         on_the_way_.pop_front()) {
      const std::string& due = on_the_way_.front().second;
      check(static_cast<int>(::write(device_, due.data(), due.size())), "cannot pass a packet on");
    }
  }

  std::chrono::milliseconds one_way_;
  double loss_;
  tickwire::Random random_{1};
  int device_ = -1;
  std::deque<std::pair<Clock::time_point, std::string>> on_the_way_;
  std::jthread thread_;
};

}  // namespace lossy_links
