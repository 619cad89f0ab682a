// How a stream of bytes travels over QUIC. It is cut into numbered pieces, which QUIC delivers on
// several streams, the lanes, so that a lost piece hides none behind it. A parity is a datagram
// with a sum of recent pieces, from which the receiver can work out a lost one before QUIC has sent
// it again. docs/reference/protocol.md has the format.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tickwire::detail {

using TimePoint = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

inline constexpr std::size_t largest_piece_bytes = 8000;
/// A parity of such pieces still fits the smallest packet that QUIC allows.
inline constexpr std::size_t largest_summed_piece_bytes = 1120;
/// What such a packet has room for, besides QUIC's own fields.
inline constexpr std::size_t packet_room_bytes = 1150;
/// The pieces of one parity lie within so many numbers.
inline constexpr std::size_t parity_span = 128;
/// How far a sender may run ahead of its oldest piece that is not acknowledged.
inline constexpr std::size_t most_pieces_ahead = 4096;
inline constexpr std::size_t most_lanes = 64;
/// It may stand between two pieces of a lane.
inline constexpr std::string_view lane_padding{"\0", 1};

/// What differs between the two directions of a connection.
struct RepairLimits {
  /// How far a sender may run ahead, in bytes.
  std::size_t window_bytes;
  /// How many parities a receiver keeps until it can solve them.
  std::size_t parities;
};
inline constexpr RepairLimits repair_to_client{std::size_t{4} << 20U, parity_span};
inline constexpr RepairLimits repair_to_server{std::size_t{256} << 10U, 16};

}  // namespace tickwire::detail
