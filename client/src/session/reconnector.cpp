#include "client/session/reconnector.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds first_retry_delay{50};
constexpr std::chrono::milliseconds longest_retry_delay{2000};

}  // namespace

Reconnector::Reconnector(std::unique_ptr<ClientTransport> transport, const ClientOptions& options,
                         std::size_t frame_bytes)
    : transport_(std::move(transport)),
      timeout_(options.timeout),
      reconnect_for_(options.reconnect_for),
      frame_bytes_(frame_bytes) {}

void Reconnector::connect(std::string hello) {
  frames_ = FrameReader(frame_bytes_);
  phase_ = Phase::connecting;
  heard_at_ = transport_->now();
  transport_->connect(std::move(hello));
}

void Reconnector::disconnect() {
  if (std::exchange(phase_, Phase::down) != Phase::down) transport_->disconnect();
}

bool Reconnector::retry_later(std::uint32_t player) {
  const TimePoint now = transport_->now();
  if (phase_ == Phase::streaming || (phase_ == Phase::welcomed && retry_delay_.count() == 0)) {
    lost_at_ = now;
    retry_delay_ = first_retry_delay;
  }
  disconnect();
  if (retry_delay_.count() == 0 || now - lost_at_ >= reconnect_for_) return false;
  // Spread by the clock and the player's number, so that a crowd does not return in step.
  const auto spread = static_cast<std::uint64_t>(now.time_since_epoch().count()) + player * 97ULL;
  retry_at_ = now + retry_delay_ / 2 + retry_delay_ * static_cast<int>(spread % 251) / 500;
  retry_delay_ = std::min(2 * retry_delay_, longest_retry_delay);
  return true;
}

std::optional<TransportEvent> Reconnector::take_event() {
  std::optional<TransportEvent> event = transport_->next();
  if (!event || event->lost) return event;
  // Not when it arrived: a transport that was full has not been listening since then.
  heard_at_ = transport_->now();
  arrived_at_ = event->at;
  frames_.append(event->data);
  return event;
}

}  // namespace tickwire::detail
