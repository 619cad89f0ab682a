#include "net/quic/quic_link.hpp"

#include <algorithm>
#include <utility>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// What is not urgent waits this long for a tick to ride with. QUIC lets an acknowledgement wait 25.
constexpr std::chrono::milliseconds longest_wait_for_tick{20};
constexpr std::size_t most_unanswered_packets = 8;

}  // namespace

QuicLink::QuicLink(std::unique_ptr<QuicConnection> connection, Side side, EnvelopeMaker for_browser)
    : side_(side),
      for_browser_(std::move(for_browser)),
      sender_(side == Side::server ? repair_to_client : repair_to_server),
      receiver_(side == Side::server ? repair_to_server : repair_to_client),
      connection_(std::move(connection)) {}

void QuicLink::receive(const QuicPath& path, std::string_view packet, TimePoint now) {
  if (failure_) return;
  const bool was_open = is_open();
  connection_->receive(path, packet, *this, now_ = now);
  if (ready().empty()) connection_->grant();
  const bool gap = receiver_.take_gap();
  if (gap && side_ == Side::client) sender_.note_reverse_loss(now);
  ++heard_;
  urgent_ = urgent_ || side_ == Side::client || !was_open || gap || sender_.has_gap() ||
            is_held_up() || heard_ >= most_unanswered_packets;
}

void QuicLink::on_handshake(std::string_view alpn) {
  if (alpn == native_alpn) envelope_ = std::make_unique<QuicEnvelope>();
  if (alpn == http3_alpn && for_browser_) envelope_ = for_browser_();
  if (!envelope_) throw Error("the peer speaks QUIC, but not Tickwire");
}

void QuicLink::on_stream(std::int64_t stream, std::string_view bytes, bool ended) {
  if (!envelope_) throw Error("a stream came before the handshake was done");
  receiver_.receive_lane(stream, envelope_->unwrap_stream(stream, bytes, ended));
}

void QuicLink::on_datagram(std::string_view bytes) {
  if (const auto parity = is_open() ? envelope_->unwrap_datagram(bytes) : std::nullopt) {
    receiver_.receive_parity(*parity);
  }
}

void QuicLink::on_acknowledged(std::int64_t stream, std::size_t bytes, std::size_t losses) {
  lanes_.note_acknowledged(stream, bytes, losses, sender_, now_);
}

void QuicLink::write(std::string_view bytes, TimePoint now) {
  sender_.write(bytes, now);
  urgent_ = true;
}

void QuicLink::end() {
  sender_.end();
  urgent_ = true;
}

void QuicLink::consume(std::size_t count) {
  receiver_.consume(count);
  if (!ready().empty()) return;
  connection_->grant();
  // The peer may be waiting for that.
  heard_ = std::max<std::size_t>(heard_, 1);
}

void QuicLink::flush(std::vector<QuicPacket>& packets, TimePoint now) {
  if (failure_) return;
  now_ = flushed_at_ = now;
  heard_ = 0;
  urgent_ = false;
  try {
    cut_short_ = connection_->write(offer_, [this] { refill(); }, packets, now);
  } catch (const Error& error) {
    failure_ = {QuicEnding::Cause::failure, error.what()};
  }
}

void QuicLink::refill() {
  if (!envelope_) return;
  offer_ = envelope_->take_output();
  if (!offer_.empty() && offer_.stream < 0) {
    const auto stream = connection_->open_stream();
    if (!stream) throw Error("the peer allows no QUIC stream");
    offer_.stream = *stream;
  }
  if (!offer_.empty() || !is_open() || !connection_->has_room()) return;
  std::optional<RepairPacket> packet = sender_.next(now_);
  if (!packet) return;
  lanes_.offer(*packet, envelope_->lane_head(), *connection_, offer_);
  for (std::string& parity : packet->parities) parity.insert(0, envelope_->datagram_head());
  offer_.datagrams = std::move(packet->parities);
}

TimePoint QuicLink::due_at() const {
  if (failure_ || connection_->ending()) return TimePoint::max();
  if (urgent_) return now_;
  const TimePoint timer = connection_->due_at();
  const TimePoint unhurried = flushed_at_ + longest_wait_for_tick;
  const bool exact = !is_open() || is_held_up() || sender_.has_gap();
  TimePoint due = exact ? timer : std::max(timer, unhurried);
  if (heard_ > 0) due = std::min(due, unhurried);
  // A parity that the last flush had no room for waits for that, as everything does.
  return sender_.due_at() > flushed_at_ ? std::min(due, sender_.due_at()) : due;
}

std::optional<QuicEnding> QuicLink::ending() const {
  if (failure_) return failure_;
  if (!connection_->ending() && envelope_ && envelope_->phase() == QuicEnvelope::Phase::closed) {
    return QuicEnding{QuicEnding::Cause::closed_by_peer, "the peer is gone"};
  }
  return connection_->ending();
}

}  // namespace tickwire::detail
