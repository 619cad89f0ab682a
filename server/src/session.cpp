#include "session.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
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

// What handling a message costs, in bytes of the rate.
constexpr std::size_t message_cost_bytes = 128;
constexpr std::size_t most_bytes_per_slice = 8192;
constexpr double seconds_of_bytes_saved = 4;

RateLimit byte_rate_of(const ServerLimits& limits) {
  const auto rate = static_cast<double>(limits.byte_rate);
  return {rate, (rate * seconds_of_bytes_saved) + static_cast<double>(limits.message_bytes)};
}

// Only a hello has lists, which cost far more to parse than their bytes suggest. It is found
// beforehand, also where a later field of the message would replace it.
bool holds_hello(std::string_view frame) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(frame.data()),
                                            static_cast<int>(frame.size()));
  while (const std::uint32_t tag = in.ReadTag()) {
    if (tag == hello_tag) return true;
    if (!Wire::SkipField(&in, tag)) break;
  }
  return false;
}

}  // namespace

Session::Session(Gate& gate, Peer peer, TimePoint now, Feed* feed)
    : gate_(gate),
      feed_(feed),
      log_(gate.log()),
      peer_(std::move(peer)),
      queued_bytes_(gate.queued_bytes()),
      byte_rate_(byte_rate_of(gate.limits())),
      frames_(std::min(gate.limits().hello_bytes, gate.limits().message_bytes)),
      opened_at_(now),
      heard_at_(now),
      drained_at_(now) {}

Session::~Session() {
  count_sent_bytes();
  if (closed_) return;
  if (admitted_) inform("connection lost");
  leave();
}

void Session::leave() {
  if (std::exchange(counted_, false)) --gate_.tally().clients;
  if (admitted_) feed_->release(*this);
}

void Session::charge(std::size_t bytes, TimePoint now) {
  slice_cost_ += bytes;
  if (!byte_rate_ || byte_rate_->take(static_cast<double>(bytes), now)) return;
  refuse({Refusal::byte_rate,
          fmt::format("the client sends more than {} bytes a second", gate_.limits().byte_rate)});
}

void Session::receive(std::string_view bytes, TimePoint now) {
  charge(bytes.size(), now);
  if (closed_) return;
  heard_at_ = now;
  if (!bytes.empty()) frames_.append(bytes);
  read_frames(now);
}

void Session::read_frames(TimePoint now) {
  slice_cost_ = 0;
  has_more_ = false;
  try {
    while (!closed_ && !hello_) {
      has_more_ = sliced_ && slice_cost_ >= most_bytes_per_slice;
      if (has_more_) return;
      if (!admitted_ && frames_.first_byte().value_or(hello_tag) != hello_tag) {
        throw Error(foreign_client);
      }
      const auto frame = frames_.next();
      if (!frame) return;
      charge(message_cost_bytes, now);
      if (closed_) return;
      admitted_ ? handle(*frame) : greet(*frame);
    }
  } catch (const Refused& refused) {
    refuse(refused);
  } catch (const FrameTooLong& error) {
    refuse({admitted_ ? Refusal::message_bytes : Refusal::hello_bytes, error.what()});
  } catch (const Error& error) {
    refuse({Refusal::protocol, error.what()});
  }
}

void Session::handle(std::string_view frame) {
  if (holds_hello(frame)) throw Error("the client said hello twice");
  v1::ClientMessage message;
  parse_frame(frame, message);
  if (message.has_answered() && message.answered() == last_tick_) answered_ = true;
  if (message.has_resync() && !needs_snapshot_) fall_behind("its mirror is out of sync");
  if (message.has_ping()) {
    sends_heartbeats_ = true;
    v1::ServerMessage pong;
    pong.mutable_pong()->set_stamp(message.ping().stamp());
    // Nothing may precede the welcome, for which a relay's spectator may have to wait.
    if (outbox_.pushed() > 0 && backlog() <= queued_bytes_) send(pong);
  }
  feed_->handle(*this, message);
  if (message.has_leave()) close(CloseCode::left, "the client left");
}

void Session::greet(std::string_view frame) {
  v1::ClientMessage message;
  parse_frame(frame, message);
  if (!message.has_hello()) throw Error(foreign_client);
  std::unique_ptr<v1::Hello> hello{message.release_hello()};
  restrictions_ = gate_.check(*hello, peer_);
  counted_ = true;
  ++gate_.tally().clients;
  encoding_ = hello->encoding() == v1::ENCODING_PLAIN ? Encoding::plain : Encoding::packed;
  frames_.set_limit(gate_.limits().message_bytes);
  hello_ = std::move(hello);
  if (feed_ != nullptr) admit(*feed_);
}

void Session::enter(Feed& feed, Logger log, TimePoint now) {
  log_ = std::move(log);
  heard_at_ = drained_at_ = now;
  admit(feed);
  read_frames(now);
}

void Session::admit(Feed& feed) {
  const std::unique_ptr<v1::Hello> hello = std::move(hello_);
  feed_ = &feed;
  try {
    feed.admit(*this, *hello);
    admitted_ = !closed_;
  } catch (const Refused& refused) {
    refuse(refused);
  } catch (const Error& error) {
    refuse({Refusal::hello, error.what()});
  }
}

void Session::require_may_join() const {
  if (restrictions_.joining) throw Refused(*restrictions_.joining);
}

void Session::require_may_watch() const {
  require_may_join();
  if (restrictions_.watching) throw Refused(*restrictions_.watching);
}

void Session::set_terms(std::size_t queued_bytes, bool metered) {
  queued_bytes_ = queued_bytes;
  if (!metered) byte_rate_.reset();
}

void Session::inform(std::string_view text) {
  gate_.client_log().inform(*log_, fmt::format("{}: {}", peer_.name, text));
}

void Session::count_sent_bytes() {
  gate_.tally().sent_bytes += outbox_.sent() - std::exchange(sent_when_checked_, outbox_.sent());
}

void Session::check_time(TimePoint now) {
  const ServerLimits& limits = gate_.limits();
  if (outbox_.empty() || outbox_.sent() != sent_when_checked_) drained_at_ = now;
  count_sent_bytes();
  if (closed_) {
    given_up_ = now - drained_at_ >= limits.drain_time;
  } else if (!admitted_) {
    if (now - opened_at_ < limits.handshake_time) return;
    refuse({Refusal::handshake_time, "no hello came in time"});
  } else if (now - (sends_heartbeats_ ? heard_at_ : drained_at_) >= limits.idle_time) {
    refuse({Refusal::idle_time,
            sends_heartbeats_ ? "the client's heartbeats stopped" : "the client stopped reading"});
  }
}

void Session::send(const v1::ServerMessage& message) { outbox_.push(frame_of(message)); }

std::uint64_t Session::backlog() const {
  return outbox_.pushed() - std::max(outbox_.sent(), snapshot_end_);
}

bool Session::congested() const { return backlog() > queued_bytes_ / 2; }

void Session::fall_behind(std::string_view why) {
  needs_snapshot_ = must_drain_ = true;
  const bool calm = turns_ - snapshot_turn_ > 2 * longest_resync_delay;
  resync_delay_ = calm || resync_delay_ == 0
                      ? 1
                      : std::clamp(2 * resync_delay_, shortest_resync_delay, longest_resync_delay);
  ++gate_.tally().resyncs;
  gate_.client_log().warn(*log_,
                          fmt::format("{}: {}; it will be sent a snapshot", peer_.name, why));
}

void Session::restart_stream() {
  needs_snapshot_ = true;
  must_drain_ = backlog() > queued_bytes_ || outbox_.sent() < snapshot_end_;
  resync_delay_ = 0;
}

Session::Turn Session::next_turn(bool must_arrive) {
  ++turns_;
  if (outbox_.empty()) allowance_ = 0;
  if (!needs_snapshot_ && !must_arrive && backlog() > queued_bytes_ + allowance_) {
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
  if (closed_) return;
  log_->debug("{}: closed: {}", peer_.name, reason);
  end(code, reason, {});
}

void Session::refuse(const Refused& refused) {
  if (closed_) return;
  gate_.note_refusal(*log_, peer_.name, refused);
  end(close_code_of(refused.refusal), refused.what(), name_of(refused.refusal));
}

void Session::end(CloseCode code, std::string_view reason, std::string_view cause) {
  closed_ = true;
  hello_.reset();
  outbox_.push(close_frame(code, reason, cause));
  leave();
}

std::string close_frame(CloseCode code, std::string_view reason, std::string_view cause) {
  v1::ServerMessage message;
  message.mutable_close()->set_code(static_cast<v1::Close::Code>(code));
  message.mutable_close()->set_reason(std::string(reason));
  message.mutable_close()->set_cause(std::string(cause));
  return frame_of(message);
}

}  // namespace tickwire::detail
