#include "session.hpp"

#include <spdlog/logger.h>

#include <algorithm>

#include "tickwire/error.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// In turns, which are ticks. A client that keeps up for twice the longest delay starts afresh.
constexpr std::uint64_t shortest_resync_delay = 8;
constexpr std::uint64_t longest_resync_delay = 512;

constexpr unsigned char hello_tag = (v1::ClientMessage::kHelloFieldNumber << 3) | 2;
constexpr const char* foreign_client = "this is a Tickwire server, and the peer did not say hello";

}  // namespace

Session::Session(Feed& feed, const SessionLimits& limits, Logger log, std::string peer,
                 TimePoint now)
    : feed_(feed),
      limits_(limits),
      log_(std::move(log)),
      peer_(std::move(peer)),
      frames_(limits.frame_bytes),
      opened_at_(now),
      heard_at_(now),
      drained_at_(now) {}

Session::~Session() {
  if (!admitted_ || closed_) return;
  log_->info("{}: connection lost", peer_);
  feed_.release(*this);
}

void Session::receive(std::string_view bytes, TimePoint now) {
  if (closed_) return;
  heard_at_ = now;
  frames_.append(bytes);
  try {
    if (!admitted_ && frames_.first_byte().value_or(hello_tag) != hello_tag) {
      throw Error(foreign_client);
    }
    while (const auto frame = closed_ ? std::nullopt : frames_.next()) handle(*frame);
  } catch (const Error& error) {
    close(CloseCode::protocol, error.what());
  }
}

void Session::handle(std::string_view frame) {
  v1::ClientMessage message;
  parse_frame(frame, message);
  if (!admitted_) return greet(message);
  if (message.has_hello()) throw Error("the client said hello twice");
  if (message.has_answered() && message.answered() == last_tick_) answered_ = true;
  if (message.has_resync() && !needs_snapshot_) fall_behind("its mirror is out of sync");
  if (message.has_ping()) {
    sends_heartbeats_ = true;
    v1::ServerMessage pong;
    pong.mutable_pong()->set_stamp(message.ping().stamp());
    if (backlog() <= limits_.send_queue_bytes) send(pong);
  }
  feed_.handle(*this, message);
  if (message.has_leave()) close(CloseCode::left, "the client left");
}

void Session::greet(const v1::ClientMessage& message) {
  if (!message.has_hello()) throw Error(foreign_client);
  const v1::Hello& hello = message.hello();
  try {
    if (hello.version() != protocol_version) {
      throw Error("the client speaks protocol version " + std::to_string(hello.version()) +
                  ", and this server speaks version " + std::to_string(protocol_version));
    }
    if (!v1::Role_IsValid(hello.role())) throw Error("this server does not know that role");
    if (!v1::Encoding_IsValid(hello.encoding())) {
      throw Error("this server does not know that encoding");
    }
    encoding_ = hello.encoding() == v1::ENCODING_PLAIN ? Encoding::plain : Encoding::packed;
    feed_.admit(*this, hello);
    admitted_ = !closed_;
  } catch (const Error& error) {
    close(CloseCode::refused, error.what());
  }
}

void Session::check_time(TimePoint now) {
  if (outbox_.empty() || outbox_.sent() != sent_when_checked_) drained_at_ = now;
  sent_when_checked_ = outbox_.sent();
  if (closed_) {
    given_up_ = now - drained_at_ >= limits_.drain_time;
  } else if (!admitted_) {
    if (now - opened_at_ >= limits_.handshake_time) close(CloseCode::idle, "no hello came in time");
  } else if (now - (sends_heartbeats_ ? heard_at_ : drained_at_) >= limits_.idle_time) {
    close(CloseCode::idle,
          sends_heartbeats_ ? "the client's heartbeats stopped" : "the client stopped reading");
  }
}

void Session::send(const v1::ServerMessage& message) { outbox_.push(frame_of(message)); }

std::uint64_t Session::backlog() const {
  return outbox_.pushed() - std::max(outbox_.sent(), snapshot_end_);
}

bool Session::congested() const { return backlog() > limits_.send_queue_bytes / 2; }

void Session::fall_behind(std::string_view why) {
  needs_snapshot_ = must_drain_ = true;
  const bool calm = turns_ - snapshot_turn_ > 2 * longest_resync_delay;
  resync_delay_ = calm || resync_delay_ == 0
                      ? 1
                      : std::clamp(2 * resync_delay_, shortest_resync_delay, longest_resync_delay);
  log_->warn("{}: {}; it will be sent a snapshot", peer_, why);
}

void Session::restart_stream() {
  needs_snapshot_ = true;
  must_drain_ = backlog() > limits_.send_queue_bytes || outbox_.sent() < snapshot_end_;
  resync_delay_ = 0;
}

Session::Turn Session::next_turn(bool must_arrive) {
  ++turns_;
  if (outbox_.empty()) allowance_ = 0;
  if (!needs_snapshot_ && !must_arrive && backlog() > limits_.send_queue_bytes + allowance_) {
    fall_behind("it reads too slowly");
  }
  if (!needs_snapshot_) return Turn::delta;
  const bool waits = (must_drain_ && !outbox_.empty()) || turns_ - snapshot_turn_ < resync_delay_;
  if (waits && !must_arrive) return Turn::nothing;
  snapshot_begin_ = outbox_.pushed();
  return Turn::snapshot;
}

void Session::end_turn(Turn turn, std::uint64_t tick) {
  if (turn == Turn::nothing) return;
  last_tick_ = tick;
  answered_ = false;
  if (turn == Turn::delta) return;
  needs_snapshot_ = must_drain_ = false;
  snapshot_turn_ = turns_;
  snapshot_end_ = outbox_.pushed();
  allowance_ = snapshot_end_ - snapshot_begin_;
}

void Session::close(CloseCode code, std::string_view reason) {
  if (std::exchange(closed_, true)) return;
  const bool fault =
      code == CloseCode::refused || code == CloseCode::protocol || code == CloseCode::idle;
  log_->log(fault ? spdlog::level::warn : spdlog::level::debug, "{}: closed: {}", peer_, reason);
  v1::ServerMessage message;
  message.mutable_close()->set_code(static_cast<v1::Close::Code>(code));
  message.mutable_close()->set_reason(std::string(reason));
  send(message);
  if (admitted_) feed_.release(*this);
}

}  // namespace tickwire::detail
