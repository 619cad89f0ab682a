#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "packets/reliable_flow.hpp"

namespace tickwire::detail {

/// With IPv4 and timestamps.
inline constexpr std::size_t tcp_header_bytes = 52;
inline constexpr std::size_t tcp_segment_bytes = 1448;

/// One direction of a connection, on a flow of packets.
class PacketStream {
 public:
  /// Takes the next bytes. No bytes are the end.
  using Sink = std::function<void(std::string_view)>;

  virtual ~PacketStream() = default;

  /// No bytes are the end.
  virtual void write(std::string_view bytes) = 0;
};

struct QuicStreamHooks {
  /// Hears of the bytes of parity that are sent.
  std::function<void(std::size_t)> on_parity;
  /// Asked before each write: whether the session is short of bytes, and whether the other
  /// direction has seen a gap since the last.
  std::function<bool()> is_short_of_bytes;
  std::function<bool()> reverse_gap;
  std::function<void()> on_gap;
};

std::unique_ptr<PacketStream> make_tcp_stream(ReliableFlow& flow, PacketStream::Sink sink);
/// It runs the real repair, on a model of what QUIC does for that.
std::unique_ptr<PacketStream> make_quic_stream(Agenda& agenda, ReliableFlow& flow,
                                               const RepairLimits& limits, PacketStream::Sink sink,
                                               QuicStreamHooks hooks);

}  // namespace tickwire::detail
