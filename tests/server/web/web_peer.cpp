#include "web_peer.hpp"

#include <sstream>
#include <stdexcept>
#include <utility>

namespace tickwire::test {

std::string HttpPeer::read(std::size_t count) const {
  std::string bytes;
  while (bytes.size() < count) {
    const std::string more = read_some(count - bytes.size());
    if (more.empty()) break;
    bytes += more;
  }
  return bytes;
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

std::string WebSocketPeer::frame(std::string_view payload, Opcode opcode, bool last) {
  constexpr char mask = 'm';
  std::string frame{static_cast<char>((last ? 0x80U : 0U) | opcode),
                    static_cast<char>(0x80U | payload.size())};
  frame.append(4, mask);
  for (const char byte : payload) frame += static_cast<char>(byte ^ mask);
  return frame;
}

bool WebSocketPeer::fetch(detail::FrameReader& frames) {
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
  frames.append(payload);
  return true;
}

v1::Close WebSocketPeer::read_to_end() {
  v1::Close last = read_rest();
  send("", closing);
  if (!read(1).empty()) throw std::runtime_error("bytes came after the closing handshake");
  hang_up();
  return last;
}

}  // namespace tickwire::test
