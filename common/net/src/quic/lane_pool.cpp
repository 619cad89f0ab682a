#include "net/quic/lane_pool.hpp"

#include <algorithm>
#include <utility>

#include "tickwire/error.hpp"

namespace tickwire::detail {

void LanePool::offer(const RepairPacket& packet, std::string_view head, QuicConnection& connection,
                     QuicOffer& offer) {
  // ngtcp2 0.12 sets no timer for a packet of datagrams alone. If such packets filled the
  // congestion window and were all lost, it would never send again.
  if (packet.piece.empty()) {
    const bool is_new = !padding_stream_;
    if (is_new) padding_stream_ = connection.open_stream();
    if (padding_stream_) offer = {*padding_stream_, is_new ? head : "", lane_padding};
    return;
  }
  Lane& lane = choose(connection);
  offer = {lane.stream, lane.written == 0 ? head : "", packet.piece};
  lane.written += offer.head.size() + offer.bytes.size();
  lane.pieces.push_back({packet.number, lane.written});
}

LanePool::Lane& LanePool::choose(QuicConnection& connection) {
  const auto idle =
      std::ranges::find_if(lanes_, [](const Lane& lane) { return lane.pieces.empty(); });
  if (idle != lanes_.end()) return *idle;
  if (const auto stream = lanes_.size() < most_lanes ? connection.open_stream() : std::nullopt) {
    return lanes_.emplace_back(Lane{*stream});
  }
  if (lanes_.empty()) throw Error("the peer allows no QUIC stream");
  return lanes_[turn_++ % lanes_.size()];
}

void LanePool::note_acknowledged(std::int64_t stream, std::size_t bytes, std::size_t losses,
                                 RepairSender& sender, TimePoint now) {
  const auto lane = std::ranges::lower_bound(lanes_, stream, {}, &Lane::stream);
  if (lane == lanes_.end() || lane->stream != stream) return;
  lane->acknowledged += bytes;
  auto piece = lane->pieces.begin();
  for (; piece != lane->pieces.end() && piece->ends_at <= lane->acknowledged; ++piece) {
    sender.note_acknowledged(piece->number, std::exchange(lane->losses, losses) != losses, now);
  }
  lane->pieces.erase(lane->pieces.begin(), piece);
}

}  // namespace tickwire::detail
