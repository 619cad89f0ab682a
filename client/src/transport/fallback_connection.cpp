#include "transport/fallback_connection.hpp"

#include <utility>

#include "transport/socket_connection.hpp"

namespace tickwire::detail {
namespace {

// For the first answer. It leaves TCP time to connect within a second.
constexpr std::chrono::milliseconds udp_silence_time{700};
// For the handshake, once UDP is known to get through.
constexpr std::chrono::seconds quic_handshake_time{3};

}  // namespace

FallbackConnection::FallbackConnection(ConnectionPlan plan,
                                       std::shared_ptr<const QuicDialer> dialer,
                                       const PacketFaults& faults, bool has_worked)
    : plan_(std::move(plan)),
      dialer_(std::move(dialer)),
      faults_(faults),
      patience_(has_worked ? quic_handshake_time : udp_silence_time),
      lookup_(plan_.executor),
      timer_(plan_.executor) {}

// NOLINTBEGIN(misc-no-recursion): each step ends with the next address, of which there are two.
void FallbackConnection::start() {
  lookup_.start(plan_.address.host,
                [this, self = shared_from_this()](boost::system::error_code, const auto& found) {
                  // The first of each version of IP.
                  if (found.size() > 1 && found[1].is_v4() != found[0].is_v4()) {
                    servers_.emplace_back(found[1], plan_.address.port);
                  }
                  if (!found.empty()) servers_.emplace_back(found[0], plan_.address.port);
                  try_next();
                });
}

void FallbackConnection::try_next() {
  if (const auto abandoned = std::exchange(trial_, nullptr)) abandoned->part();
  timer_.cancel();
  if (parted_) return;
  if (servers_.empty()) {
    plan_.inbox->scheme = plan_.address.scheme = fallback_of(plan_.address.scheme);
    plan_.hello += queued_;
    chosen_ = std::make_shared<SocketConnection>(plan_);
    return chosen_->start();
  }
  const auto on_settled = [this, self = shared_from_this()](bool open) {
    if (!open) return try_next();
    timer_.cancel();
    chosen_ = std::exchange(trial_, nullptr);
    if (!queued_.empty()) chosen_->send(queued_);
  };
  const auto channel = trial_ =
      std::make_shared<QuicChannel>(plan_, dialer_, servers_.back(), faults_, on_settled);
  wait_for(patience_ / static_cast<int>(servers_.size()), false);
  servers_.pop_back();
  channel->start();
}

void FallbackConnection::wait_for(TransportClock::duration time, bool is_last_wait) {
  timer_.expires_after(time + faults_.latency);
  timer_.async_wait(
      [=, this, self = shared_from_this(), tried = trial_](boost::system::error_code) {
        if (tried != trial_) return;
        if (!is_last_wait && tried->was_answered()) return wait_for(quic_handshake_time, true);
        if (!is_last_wait) patience_ -= time;
        try_next();
      });
}
// NOLINTEND(misc-no-recursion)

void FallbackConnection::send(const std::string& frames) {
  if (chosen_) return chosen_->send(frames);
  queued_ += frames;
}

void FallbackConnection::read() {
  if (chosen_) chosen_->read();
}

void FallbackConnection::part() {
  if (chosen_) return chosen_->part();
  parted_ = true;
  lookup_.cancel();
  try_next();
}

}  // namespace tickwire::detail
