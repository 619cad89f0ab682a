#pragma once

#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "net/quic/quic.hpp"

namespace tickwire::detail {

/// One connection's packets, on their way from the listener's thread to its own. It outlasts the
/// connection for a while, to tell a peer that has missed its end. Thread-safe.
class PacketInbox {
 public:
  struct Packet {
    QuicPath path;
    std::string bytes;
  };
  struct Outcome {
    bool overflowed = false;
    /// For the address that the connection had, whoever sent the packet.
    std::optional<QuicPacket> answer;
  };

  Outcome put(const QuicPath& path, std::string_view bytes) {
    const std::scoped_lock lock{mutex_};
    if (closed_at_) {
      if (!farewell_ || !std::has_single_bit(++late_packets_)) return {};
      return {.answer = *farewell_};
    }
    const bool is_foreign = path.remote != peer_;
    if (packets_.size() >= most_packets ||
        (is_foreign && ++foreign_packets_ > most_foreign_packets)) {
      return {.overflowed = true};
    }
    packets_.push_back({path, std::string(bytes)});
    if (packets_.size() == 1 && wake_) wake_();
    return {};
  }

  /// Exchanges an empty list for the packets. `peer` is where the connection has its peer now.
  void take(std::vector<Packet>& packets, const SocketAddress& peer) {
    const std::scoped_lock lock{mutex_};
    peer_ = peer;
    foreign_packets_ = 0;
    packets_.swap(packets);
  }

  /// Sets what runs, on the listener's thread, when a packet finds the inbox empty.
  void on_packet(std::function<void()> wake) {
    const std::scoped_lock lock{mutex_};
    wake_ = std::move(wake);
  }

  void close(const std::optional<QuicPacket>& farewell, TimePoint now) {
    const std::scoped_lock lock{mutex_};
    closed_at_ = now;
    wake_ = nullptr;
    packets_ = std::vector<Packet>();
    if (farewell) farewell_ = std::make_unique<QuicPacket>(*farewell);
  }

  bool was_closed_before(TimePoint time) const {
    const std::scoped_lock lock{mutex_};
    return closed_at_ && *closed_at_ < time;
  }

 private:
  // All that flow control lets a client send at once.
  static constexpr std::size_t most_packets = 256;
  // From other addresses: a peer that has moved, or anybody who has seen one of its packets.
  static constexpr std::size_t most_foreign_packets = 8;

  mutable std::mutex mutex_;
  std::vector<Packet> packets_;
  SocketAddress peer_;
  std::size_t foreign_packets_ = 0;
  std::function<void()> wake_;
  std::optional<TimePoint> closed_at_;
  std::unique_ptr<QuicPacket> farewell_;
  std::size_t late_packets_ = 0;
};

}  // namespace tickwire::detail
