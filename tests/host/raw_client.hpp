// A client on a blocking socket, which reads only when the test tells it to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "framing.hpp"
#include "tickwire/v1/session.pb.h"
#include "wire_mirror.hpp"

namespace tickwire::test {

/// Every call throws if the socket fails, a reset included, or stays silent for a minute.
class RawClient {
 public:
  /// Connects to a port on 127.0.0.1. `receive_buffer` shrinks the kernel's buffer.
  explicit RawClient(const std::string& address, int receive_buffer = 0);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  void write(std::string_view bytes) const;
  void send(const v1::ClientMessage& message) const { write(detail::frame_of(message)); }
  /// As a spectator.
  void say_hello() const;
  void answer() const;
  void ping() const;

  /// Applies one message. Returns false at the end of the stream.
  bool read();
  /// Applies the next whole tick, and returns its number.
  std::uint64_t read_tick();
  /// Reads to the end of the stream, closes the socket, and returns the server's last word.
  v1::Close read_to_end();

  std::uint64_t tick() const { return mirror_.value().tick(); }
  int snapshots() const { return snapshots_; }
  int ticks() const { return ticks_; }
  std::string state() const;

 private:
  int socket_;
  detail::FrameReader frames_{std::size_t{1} << 26U};
  std::optional<detail::WireMirror> mirror_;
  std::optional<v1::Close> close_;
  int snapshots_ = 0;
  int ticks_ = 0;
};

}  // namespace tickwire::test
