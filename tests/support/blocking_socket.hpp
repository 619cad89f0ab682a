#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::test {

/// Every call throws if the socket fails, a reset included, or stays silent for a minute.
class BlockingSocket {
 public:
  /// Connects to a port on 127.0.0.1. `receive_buffer` shrinks the kernel's buffer.
  explicit BlockingSocket(std::uint16_t port, int receive_buffer = 0);
  BlockingSocket(const BlockingSocket&) = delete;
  BlockingSocket& operator=(const BlockingSocket&) = delete;
  ~BlockingSocket();

  void write(std::string_view bytes) const;
  /// Empty only at the end of the stream.
  std::string read_some(std::size_t most) const;
  void hang_up();

 private:
  int socket_;
};

}  // namespace tickwire::test
