#include "raw_client.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "address.hpp"
#include "state_json.hpp"

namespace tickwire::test {
namespace {

std::size_t succeeded(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return static_cast<std::size_t>(result);
}

}  // namespace

RawClient::RawClient(const std::string& address, int receive_buffer)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 60};
  succeeded(setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), "timeout");
  if (receive_buffer > 0) {
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
  }
  const sockaddr_in server{.sin_family = AF_INET,
                           .sin_port = htons(detail::Address::parse(address).port),
                           .sin_addr = {htonl(INADDR_LOOPBACK)}};
  succeeded(connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof server), "connect");
}

RawClient::~RawClient() {
  if (socket_ >= 0) close(socket_);
}

void RawClient::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        succeeded(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

void RawClient::say_hello() const {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(detail::protocol_version);
  send(message);
}

void RawClient::answer() const {
  v1::ClientMessage message;
  message.set_answered(tick());
  send(message);
}

void RawClient::ping() const {
  v1::ClientMessage message;
  message.mutable_ping();
  send(message);
}

bool RawClient::read() {
  auto frame = frames_.next();
  for (; !frame; frame = frames_.next()) {
    std::array<char, 16384> buffer{};
    const std::size_t count = succeeded(recv(socket_, buffer.data(), buffer.size(), 0), "recv");
    if (count == 0) return false;
    frames_.append({buffer.data(), count});
  }
  v1::ServerMessage message;
  detail::parse_frame(*frame, message);
  if (message.has_welcome()) {
    mirror_.emplace(detail::WireSchema::from_proto(message.welcome().schema()));
  }
  if (message.has_close()) close_ = message.close();
  if (message.tick().has_snapshot()) ++snapshots_;
  if (message.has_tick() && mirror_.value().receive(message.tick())) ++ticks_;
  return true;
}

std::uint64_t RawClient::read_tick() {
  for (const int before = ticks_; ticks_ == before;) {
    if (!read()) throw std::runtime_error("the stream ended before a tick");
  }
  return tick();
}

v1::Close RawClient::read_to_end() {
  while (read()) {
  }
  close(std::exchange(socket_, -1));
  if (!close_) throw std::runtime_error("the stream ended without a Close");
  return *close_;
}

std::string RawClient::state() const { return detail::state_json(mirror_.value().state(), tick()); }

}  // namespace tickwire::test
