#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "net/quic/quic.hpp"
#include "net/repair/repair_sender.hpp"

namespace tickwire::detail {

/// The streams on which one end sends its pieces. Each piece gets a lane with nothing
/// unacknowledged on it, so there are only as many as pieces are on their way.
class LanePool {
 public:
  /// Puts the packet's piece into the offer, or else padding. A new lane begins with `head`. Throws
  /// if the peer allows no stream at all.
  void offer(const RepairPacket& packet, std::string_view head, QuicConnection& connection,
             QuicOffer& offer);
  /// Passes on which pieces that completes. Other streams than lanes are ignored.
  void note_acknowledged(std::int64_t stream, std::size_t bytes, std::size_t losses,
                         RepairSender& sender, TimePoint now);

 private:
  struct Sent {
    std::uint64_t number;
    std::uint64_t ends_at;
  };
  struct Lane {
    std::int64_t stream;
    std::uint64_t written = 0;
    std::uint64_t acknowledged = 0;
    std::size_t losses = 0;
    std::vector<Sent> pieces;
  };

  Lane& choose(QuicConnection& connection);

  std::vector<Lane> lanes_;
  std::size_t turn_ = 0;
  std::optional<std::int64_t> padding_stream_;
};

}  // namespace tickwire::detail
