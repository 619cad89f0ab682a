// A client on a blocking socket, which reads only when the test tells it to.
#pragma once

#include <string>

#include "blocking_socket.hpp"
#include "stream_reader.hpp"

namespace tickwire::test {

class RawClient : public BlockingSocket, public StreamReader {
 public:
  explicit RawClient(const std::string& address, int receive_buffer = 0);

  void send(const v1::ClientMessage& message) const { write(detail::frame_of(message)); }
  /// As a spectator.
  void say_hello() const;
  void answer() const;
  void ping() const;

  /// Reads to the end of the stream, closes the socket, and returns the server's last word.
  v1::Close read_to_end();

 private:
  bool fetch(detail::FrameReader& frames) override;
};

}  // namespace tickwire::test
