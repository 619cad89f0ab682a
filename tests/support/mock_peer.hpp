#pragma once

#include <string>
#include <thread>

namespace tickwire::test {

/// A loopback port of the test's own, with something other than a Tickwire server behind it.
class MockPeer {
 public:
  enum class Manner { refuses, stays, hangs_up };

  /// Unless it refuses, it gives each connection in turn `greeting`.
  explicit MockPeer(Manner manner, std::string greeting = {});
  MockPeer(const MockPeer&) = delete;
  MockPeer& operator=(const MockPeer&) = delete;
  ~MockPeer();

  const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
  std::thread thread_;
};

/// A welcome, a snapshot, and a delta whose checksum is wrong.
std::string stream_that_disagrees();

}  // namespace tickwire::test
