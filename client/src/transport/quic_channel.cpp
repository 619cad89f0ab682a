#include "transport/quic_channel.hpp"

#include <utility>
#include <vector>

#include "tickwire/error.hpp"

namespace tickwire::detail {

QuicChannel::QuicChannel(const ConnectionPlan& plan, std::shared_ptr<const QuicDialer> dialer,
                         PacketSocket::Endpoint server, const PacketFaults& faults,
                         std::function<void(bool)> on_settled)
    : plan_(plan),
      dialer_(std::move(dialer)),
      server_(std::move(server)),
      faults_(faults),
      on_settled_(std::move(on_settled)),
      link_timer_(plan.executor),
      beat_timer_(plan.executor) {}

// NOLINTBEGIN(misc-no-recursion): a handler starts the next wait, which returns at once.
void QuicChannel::start() {
  // These keep the channel alive until `close` lets go of the socket.
  const auto self = shared_from_this();
  const auto on_packet = [self](std::string_view packet) {
    self->answered_ = self->heard_since_beat_ = true;
    self->link_->receive(self->socket_->path(), packet, TransportClock::now());
  };
  const auto on_refused = [self] {
    self->lose("lost the connection to " + self->plan_.address.authority() +
               ": nothing listens there any more");
  };
  socket_ = std::make_shared<PacketSocket>(
      plan_.executor, server_, faults_,
      PacketSocket::Handlers{on_packet, [self] { self->advance(); }, on_refused});
  if (!socket_->follow_route()) return close();
  try {
    link_.emplace(dialer_->connect(socket_->path(), plan_.address.host, TransportClock::now()),
                  QuicLink::Side::client);
  } catch (const Error&) {
    return close();
  }
  link_->write(plan_.hello, TransportClock::now());
  advance();
}

void QuicChannel::send(const std::string& frames) {
  if (phase_ > Phase::open) return;
  link_->write(frames, TransportClock::now());
  advance();
}

void QuicChannel::read() {
  inbox_has_room_ = true;
  advance();
}

void QuicChannel::part() {
  on_settled_ = nullptr;
  if (phase_ == Phase::opening) close();
  if (phase_ != Phase::open) return;
  phase_ = Phase::parting;
  link_->end();
  beat_timer_.expires_after(parting_time);
  beat_timer_.async_wait([self = shared_from_this()](boost::system::error_code) { self->close(); });
  advance();
}

void QuicChannel::advance() {
  if (phase_ == Phase::opening && link_->is_open()) {
    phase_ = Phase::open;
    std::exchange(on_settled_, nullptr)(true);
    return beat();
  }
  if (phase_ == Phase::closed) return;
  deliver();
  flush();
  const std::optional<QuicEnding> ending = link_->ending();
  if (phase_ == Phase::parting) {
    if (ending || link_->all_acknowledged()) close();
  } else if (link_->receiver().ended() ||
             (ending && ending->cause == QuicEnding::Cause::closed_by_peer)) {
    lose(plan_.address.authority() + " closed the connection");
  } else if (ending) {
    lose("lost the connection to " + plan_.address.authority() + ": " + ending->text);
  }
}

void QuicChannel::deliver() {
  const std::string_view bytes = link_->ready();
  if (bytes.empty() || (phase_ == Phase::open && !inbox_has_room_)) return;
  if (phase_ == Phase::open) {
    inbox_has_room_ = plan_.inbox->put({false, std::string(bytes), TransportClock::now()});
  }
  link_->consume(bytes.size());
}

void QuicChannel::flush() {
  const TimePoint now = TransportClock::now();
  if (link_->due_at() <= now) {
    std::vector<QuicPacket> packets;
    link_->flush(packets, now);
    for (const QuicPacket& packet : packets) socket_->send(packet.view());
  }
  // A timer that is too early does no harm, so one is never put off.
  if (link_->due_at() >= link_timer_due_at_) return;
  link_timer_.expires_at(link_timer_due_at_ = link_->due_at());
  link_timer_.async_wait([self = shared_from_this()](boost::system::error_code error) {
    if (error) return;
    self->link_timer_due_at_ = TimePoint::max();
    self->advance();
  });
}

void QuicChannel::beat() {
  if (phase_ != Phase::open) return;
  beat_timer_.expires_after(heartbeat_interval);
  beat_timer_.async_wait([self = shared_from_this()](boost::system::error_code) { self->beat(); });
  // The machine may have moved to another network.
  if (!std::exchange(heard_since_beat_, false)) socket_->follow_route();
  // Behind bytes that are stuck, heartbeats would only pile up.
  const TimePoint now = TransportClock::now();
  if (link_->room() > 0) link_->write(heartbeat_frame(now), now);
  advance();
}

void QuicChannel::lose(std::string why) {
  if (phase_ != Phase::open) return close();
  inbox_has_room_ = true;
  deliver();
  plan_.inbox->put({true, std::move(why), TransportClock::now()});
  // A server that has ended its stream waits to hear that it was read.
  link_->receiver().ended() ? part() : close();
}
// NOLINTEND(misc-no-recursion)

void QuicChannel::close() {
  if (std::exchange(phase_, Phase::closed) == Phase::closed) return;
  const auto self = shared_from_this();
  const auto farewell = link_ && answered_ ? link_->close(TransportClock::now()) : std::nullopt;
  if (farewell) socket_->send(farewell->view());
  if (socket_) std::exchange(socket_, nullptr)->close();
  link_timer_.cancel();
  beat_timer_.cancel();
  if (on_settled_) std::exchange(on_settled_, nullptr)(false);
}

}  // namespace tickwire::detail
