// HTTP and WebSocket on a blocking socket, written out so that a test can stall or break the rules.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "framing.hpp"
#include "tickwire/v1/session.pb.h"
#include "wire_mirror.hpp"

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

/// Every call throws if the socket fails, a reset included, or stays silent for a minute.
class HttpPeer {
 public:
  /// Connects to a port on 127.0.0.1. `receive_buffer` shrinks the kernel's buffer.
  explicit HttpPeer(std::uint16_t port, int receive_buffer = 0);
  HttpPeer(const HttpPeer&) = delete;
  HttpPeer& operator=(const HttpPeer&) = delete;
  ~HttpPeer();

  void write(std::string_view bytes) const;
  /// Fewer bytes only at the end of the stream.
  std::string read(std::size_t count) const;
  HttpReply read_reply() const;
  void hang_up();

 private:
  int socket_;
};

HttpReply http_exchange(std::uint16_t port, std::string_view request);
HttpReply http_get(std::uint16_t port, const std::string& target,
                   const std::string& headers = own_host);

class WebSocketPeer : public HttpPeer {
 public:
  enum Opcode : unsigned char { continuation = 0, text = 1, binary = 2, closing = 8 };

  explicit WebSocketPeer(std::uint16_t port, int receive_buffer = 0);

  /// The frame of a spectator's hello.
  static std::string hello();
  /// Up to 125 bytes.
  void send(std::string_view payload, Opcode opcode = binary, bool last = true) const;

  /// Applies the next whole tick, and returns its number.
  std::uint64_t read_tick();
  /// Reads through the closing handshake, and returns the server's last word.
  v1::Close read_to_end();
  std::string state() const;

  int snapshots = 0;
  int ticks = 0;

 private:
  bool read_message();
  bool read_web_socket_frame();

  detail::FrameReader frames_{std::size_t{1} << 26U};
  std::optional<detail::WireMirror> mirror_;
  std::optional<v1::Close> close_;
};

}  // namespace tickwire::test
