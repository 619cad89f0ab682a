#include "bots/bot_transport.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// Bytes come in pieces that each take the link this long, so that a tick need not wait for later
// ones that were read with it.
constexpr std::size_t packets_per_second = 100;

}  // namespace

void BotTransport::forget() {
  queued_.reset();
  held_.reset();
  passed_ = 0;
  free_at_ = {};
}

void BotTransport::connect(std::string hello) {
  forget();
  transport_->connect(std::move(hello));
}

void BotTransport::disconnect() {
  forget();
  transport_->disconnect();
}

std::optional<TransportEvent> BotTransport::take_packet() {
  if (!queued_) queued_ = transport_->next();
  if (!queued_ || bytes_per_second_ == 0) return std::exchange(queued_, std::nullopt);
  const std::size_t most = std::max<std::size_t>(bytes_per_second_ / packets_per_second, 1);
  TransportEvent packet{queued_->lost,
                        queued_->data.substr(passed_, queued_->lost ? std::string::npos : most)};
  const std::chrono::duration<double> time(packet.lost
                                               ? 0
                                               : static_cast<double>(packet.data.size()) /
                                                     static_cast<double>(bytes_per_second_));
  packet.at = free_at_ =
      std::max(free_at_, queued_->at) + std::chrono::duration_cast<TimePoint::duration>(time);
  passed_ += packet.data.size();
  if (passed_ == queued_->data.size()) {
    queued_.reset();
    passed_ = 0;
  }
  return packet;
}

std::optional<TransportEvent> BotTransport::next() {
  if (!held_) {
    held_ = take_packet();
    if (!held_) return std::nullopt;
    if (!is_quic(scheme())) held_->at += latency_;
  }
  if ((latency_.count() != 0 || bytes_per_second_ != 0) && held_->at > now()) return std::nullopt;
  return std::exchange(held_, std::nullopt);
}

void BotTransport::wait(TimePoint until) { wakes_at_ = held_ ? std::min(until, held_->at) : until; }

}  // namespace tickwire::detail
