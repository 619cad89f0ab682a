// HTTP and WebSocket on a blocking socket, written out so that a test can stall or break the rules.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "support/blocking_socket.hpp"
#include "support/stream_reader.hpp"

namespace tickwire::test {

inline const std::string own_host = "Host: localhost\r\n";
inline const std::string upgrade_headers =
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

struct HttpReply {
  int status = 0;
  std::map<std::string, std::string> headers;
  std::string body;
};

class HttpPeer : public BlockingSocket {
 public:
  using BlockingSocket::BlockingSocket;

  /// Fewer bytes only at the end of the stream.
  std::string read(std::size_t count) const;
  HttpReply read_reply() const;
};

HttpReply http_exchange(std::uint16_t port, std::string_view request);
HttpReply http_get(std::uint16_t port, const std::string& target,
                   const std::string& headers = own_host);

class WebSocketPeer : public HttpPeer, public StreamReader {
 public:
  enum Opcode : unsigned char { continuation = 0, text = 1, binary = 2, closing = 8 };

  explicit WebSocketPeer(std::uint16_t port, int receive_buffer = 0);

  /// The frame of a spectator's hello.
  static std::string hello();
  /// Up to 125 bytes.
  static std::string frame(std::string_view payload, Opcode opcode = binary, bool last = true);
  void send(std::string_view payload, Opcode opcode = binary, bool last = true) const {
    write(frame(payload, opcode, last));
  }

  /// Reads through the closing handshake, and returns the server's last word.
  v1::Close read_to_end();

 private:
  bool fetch(detail::FrameReader& frames) override;
};

}  // namespace tickwire::test
