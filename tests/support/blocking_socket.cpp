#include "blocking_socket.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace tickwire::test {
namespace {

std::size_t succeeded(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return static_cast<std::size_t>(result);
}

}  // namespace

BlockingSocket::BlockingSocket(std::uint16_t port, int receive_buffer)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 60};
  succeeded(setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), "timeout");
  if (receive_buffer > 0) {
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
  }
  const sockaddr_in server{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  succeeded(connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof server), "connect");
}

BlockingSocket::~BlockingSocket() { hang_up(); }

void BlockingSocket::hang_up() {
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

void BlockingSocket::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        succeeded(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

std::string BlockingSocket::read_some(std::size_t most) const {
  std::string bytes(most, '\0');
  bytes.resize(succeeded(recv(socket_, bytes.data(), most, 0), "recv"));
  return bytes;
}

}  // namespace tickwire::test
