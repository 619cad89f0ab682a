#include <set>
#include <utility>

#include "net/repair/repair_receiver.hpp"
#include "net/repair/repair_sender.hpp"
#include "packets/packet_stream.hpp"

namespace tickwire::detail {
namespace {

// IPv4 and UDP have 28, QUIC's header and tag 19, and a stream's frame 8. A datagram's frame has 3.
constexpr std::size_t quic_header_bytes = 55;
constexpr std::size_t datagram_frame_bytes = 3;

class QuicStream final : public PacketStream {
 public:
  QuicStream(Agenda& agenda, ReliableFlow& flow, const RepairLimits& limits, Sink sink,
             QuicStreamHooks hooks)
      : agenda_(agenda),
        flow_(flow),
        sink_(std::move(sink)),
        hooks_(std::move(hooks)),
        sender_(limits),
        receiver_(limits) {}

  void write(std::string_view bytes) override {
    if (hooks_.reverse_gap && hooks_.reverse_gap()) sender_.note_reverse_loss(agenda_.now());
    if (hooks_.is_short_of_bytes && hooks_.is_short_of_bytes())
      sender_.note_congestion(agenda_.now());
    bytes.empty() ? sender_.end() : sender_.write(bytes, agenda_.now());
    send();
  }

 private:
  /// A piece can need several packets. It has a lane to itself, so it arrives with the last.
  struct Parcel {
    std::string piece;
    std::uint64_t number;
    std::vector<std::string> parities;
    std::set<std::size_t> missing;
    std::size_t unacknowledged = 0;
    bool lost = false;
  };

  void send() {
    while (std::optional<RepairPacket> packet = sender_.next(agenda_.now())) {
      send(std::make_shared<Parcel>(
          Parcel{std::string(packet->piece), packet->number, std::move(packet->parities)}));
    }
    if (const std::size_t bytes = sender_.take_parity_bytes(); bytes > 0 && hooks_.on_parity) {
      hooks_.on_parity(bytes);
    }
    const TimePoint due = sender_.due_at();
    if (due == TimePoint::max() || std::exchange(timer_due_at_, due) == due) return;
    agenda_.add(due, [this] { send(); });
  }

  void send(const std::shared_ptr<Parcel>& parcel) {
    std::size_t parity_bytes = 0;
    for (const std::string& parity : parcel->parities) {
      parity_bytes += datagram_frame_bytes + parity.size();
    }
    const std::size_t size = std::max(parcel->piece.size(), lane_padding.size());
    for (std::size_t at = 0; at < size; at += packet_room_bytes) {
      parcel->missing.insert(at);
      ++parcel->unacknowledged;
      flow_.send({quic_header_bytes + std::min(size - at, packet_room_bytes),
                  std::exchange(parity_bytes, 0),
                  [=, this](bool original) { arrive(*parcel, at, original); },
                  [=, this](bool lost) { acknowledge(*parcel, lost); }});
    }
  }

  void arrive(Parcel& parcel, std::size_t at, bool original) {
    parcel.missing.erase(at);
    if (parcel.missing.empty()) receiver_.receive_lane(0, parcel.piece);
    if (at == 0 && original) {
      for (const std::string& parity : parcel.parities) receiver_.receive_parity(parity);
    }
    if (receiver_.take_gap() && hooks_.on_gap) hooks_.on_gap();
    if (const std::string_view bytes = receiver_.ready(); !bytes.empty()) {
      sink_(bytes);
      receiver_.consume(bytes.size());
    }
    if (receiver_.ended() && !std::exchange(told_end_, true)) sink_({});
  }

  void acknowledge(Parcel& parcel, bool lost) {
    parcel.lost = parcel.lost || lost;
    if (--parcel.unacknowledged > 0 || parcel.piece.empty()) return;
    sender_.note_acknowledged(parcel.number, parcel.lost, agenda_.now());
    send();
  }

  Agenda& agenda_;
  ReliableFlow& flow_;
  Sink sink_;
  QuicStreamHooks hooks_;
  RepairSender sender_;
  RepairReceiver receiver_;
  TimePoint timer_due_at_;
  bool told_end_ = false;
};

}  // namespace

std::unique_ptr<PacketStream> make_quic_stream(Agenda& agenda, ReliableFlow& flow,
                                               const RepairLimits& limits, PacketStream::Sink sink,
                                               QuicStreamHooks hooks) {
  return std::make_unique<QuicStream>(agenda, flow, limits, std::move(sink), std::move(hooks));
}

}  // namespace tickwire::detail
