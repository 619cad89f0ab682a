#include "web_peer.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "state_json.hpp"

namespace tickwire::test {
namespace {

std::size_t succeeded(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return static_cast<std::size_t>(result);
}

}  // namespace

HttpPeer::HttpPeer(std::uint16_t port, int receive_buffer)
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

HttpPeer::~HttpPeer() { hang_up(); }

void HttpPeer::hang_up() {
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

void HttpPeer::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        succeeded(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

std::string HttpPeer::read(std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t filled = 0;
  while (filled < count) {
    const std::size_t more = succeeded(recv(socket_, &bytes[filled], count - filled, 0), "recv");
    if (more == 0) break;
    filled += more;
  }
  return bytes.substr(0, filled);
}

HttpReply HttpPeer::read_reply() const {
  std::string head;
  while (!head.ends_with("\r\n\r\n")) head += read(1).at(0);
  HttpReply reply;
  std::istringstream lines{head};
  std::string line;
  lines >> line >> reply.status;
  std::getline(lines, line);
  while (std::getline(lines, line) && line != "\r") {
    line.pop_back();
    reply.headers[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 2);
  }
  if (reply.status != 101) reply.body = read(std::stoul(reply.headers.at("Content-Length")));
  return reply;
}

HttpReply http_exchange(std::uint16_t port, std::string_view request) {
  const HttpPeer peer{port};
  peer.write(request);
  return peer.read_reply();
}

HttpReply http_get(std::uint16_t port, const std::string& target, const std::string& headers) {
  return http_exchange(port, "GET " + target + " HTTP/1.1\r\n" + headers + "\r\n");
}

WebSocketPeer::WebSocketPeer(std::uint16_t port, int receive_buffer)
    : HttpPeer(port, receive_buffer) {
  write("GET / HTTP/1.1\r\n" + own_host + upgrade_headers + "\r\n");
  if (read_reply().status != 101) throw std::runtime_error("the WebSocket was refused");
}

std::string WebSocketPeer::hello() {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(detail::protocol_version);
  return detail::frame_of(message);
}

void WebSocketPeer::send(std::string_view payload, Opcode opcode, bool last) const {
  constexpr char mask = 'm';
  std::string frame{static_cast<char>((last ? 0x80U : 0U) | opcode),
                    static_cast<char>(0x80U | payload.size())};
  frame.append(4, mask);
  for (const char byte : payload) frame += static_cast<char>(byte ^ mask);
  write(frame);
}

bool WebSocketPeer::read_web_socket_frame() {
  const std::string head = read(2);
  auto size = static_cast<std::size_t>(head.at(1) & 0x7f);
  if (size >= 126) {
    for (const char byte : read(std::exchange(size, 0) == 126 ? 2 : 8)) {
      size = size << 8U | static_cast<unsigned char>(byte);
    }
  }
  const std::string payload = read(size);
  if ((head[0] & 0xf) == closing) return false;
  if ((head[0] & 0xf) != binary) throw std::runtime_error("a message is not binary");
  frames_.append(payload);
  return true;
}

bool WebSocketPeer::read_message() {
  auto frame = frames_.next();
  for (; !frame; frame = frames_.next()) {
    if (!read_web_socket_frame()) return false;
  }
  v1::ServerMessage message;
  detail::parse_frame(*frame, message);
  if (message.has_welcome()) {
    mirror_.emplace(detail::WireSchema::from_proto(message.welcome().schema()));
  }
  if (message.has_close()) close_ = message.close();
  if (message.tick().has_snapshot()) ++snapshots;
  if (message.has_tick() && mirror_.value().receive(message.tick())) ++ticks;
  return true;
}

std::uint64_t WebSocketPeer::read_tick() {
  for (const int before = ticks; ticks == before;) {
    if (!read_message()) throw std::runtime_error("the stream ended before a tick");
  }
  return mirror_.value().tick();
}

v1::Close WebSocketPeer::read_to_end() {
  while (read_message()) {
  }
  send("", closing);
  if (!read(1).empty()) throw std::runtime_error("bytes came after the closing handshake");
  hang_up();
  return close_.value();
}

std::string WebSocketPeer::state() const {
  return detail::state_json(mirror_.value().state(), mirror_.value().tick());
}

}  // namespace tickwire::test
