#include "server/session/session.hpp"

#include <spdlog/logger.h>

#include <algorithm>

#include "server/session/client_frame.hpp"
#include "tickwire/error.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

constexpr unsigned char hello_tag = (v1::ClientMessage::kHelloFieldNumber << 3) | 2;
constexpr const char* foreign_client = "this is a Tickwire server, and the peer did not say hello";

// What handling a message costs, in bytes of the rate.
constexpr std::size_t message_cost_bytes = 128;
// The same for a report, with its read and its framing.
constexpr double report_cost_bytes = 384;

bool understands(const v1::Hello& hello, v1::Feature feature) {
  return std::ranges::count(hello.features(), feature) != 0;
}

// Nobody can check these, so each is capped.
void count_report(const v1::Report& report, SessionCounters& counters) {
  const auto add = [](std::atomic<std::uint64_t>& sum, std::uint32_t claimed) {
    constexpr std::uint32_t most_believed = 10'000;
    if (claimed != 0) sum += std::min(claimed, most_believed);
  };
  add(counters.corrections, report.corrections());
  add(counters.rollbacks, report.rollbacks());
  add(counters.replayed_ticks, report.replayed_ticks());
  add(counters.render_delays, report.render_delay() != 0 ? 1 : 0);
  add(counters.render_delay_ms, report.render_delay());
}

Format format_for(const v1::Hello& hello) {
  if (hello.encoding() == v1::ENCODING_PLAIN) return Format::plain;
  return understands(hello, v1::FEATURE_COMPACT) ? Format::compact : Format::packed;
}

}  // namespace

Session::Session(AdmissionControl& admission, Peer peer, TimePoint now, Feed* feed)
    : admission_(admission),
      feed_(feed),
      log_(admission.log()),
      peer_(std::move(peer)),
      meter_(admission.limits()),
      frames_(std::min(admission.limits().hello_bytes, admission.limits().message_bytes)),
      sender_(admission.queued_bytes(), admission.snapshots(),
              [this](std::string_view why) { report_resync(why); }),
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
  if (std::exchange(counted_, false)) --admission_.counters().clients;
  if (admitted_) feed_->release(*this);
}

void Session::charge(std::size_t bytes, TimePoint now) {
  if (meter_.charge(bytes, now)) return;
  refuse({Refusal::byte_rate, fmt::format("the client sends more than {} bytes a second",
                                          admission_.limits().byte_rate)});
}

void Session::note_parity(std::size_t bytes) {
  admission_.counters().parity_bytes += bytes;
  sender_.note_parity(bytes);
}

void Session::receive(std::string_view bytes, TimePoint now) {
  charge(bytes.size(), now);
  if (closed_) return;
  heard_at_ = now;
  if (!bytes.empty()) frames_.append(bytes);
  read_frames(now);
}

void Session::read_frames(TimePoint now) {
  meter_.begin_slice();
  has_more_ = false;
  try {
    while (!closed_ && !hello_) {
      has_more_ = meter_.slice_is_spent();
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

void Session::handle(std::string_view bytes) {
  const ClientFrame frame(bytes);
  const v1::ClientMessage& message = frame.message();
  sender_.receive(message, heard_at_);
  if (message.has_report()) count_report(message.report(), admission_.counters());
  if (message.has_ping()) {
    sends_heartbeats_ = true;
    v1::ServerMessage pong;
    pong.mutable_pong()->set_stamp(message.ping().stamp());
    // Nothing may precede the welcome, for which a relay's spectator may have to wait.
    if (queue().pushed() > 0 && !sender_.over_cap()) send(pong);
  }
  feed_->handle(*this, frame);
  if (message.has_leave()) close(CloseCode::left, "the client left");
}

void Session::greet(std::string_view frame) {
  v1::ClientMessage message;
  parse_frame(frame, message);
  if (!message.has_hello()) throw Error(foreign_client);
  std::unique_ptr<v1::Hello> hello{message.release_hello()};
  restrictions_ = admission_.check(*hello, peer_);
  counted_ = true;
  ++admission_.counters().clients;
  const Format format = format_for(*hello);
  sender_.set_format(format, format != Format::packed && understands(*hello, v1::FEATURE_THINNING));
  frames_.set_limit(admission_.limits().message_bytes);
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
    if (admitted_) number_ = ++admission_.counters().entries;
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
  sender_.set_cap(queued_bytes);
  if (!metered) meter_.lift_rate();
}

void Session::inform(std::string_view text) {
  admission_.client_log().inform(*log_, fmt::format("{}: {}", peer_.name, text));
}

void Session::count_sent_bytes() {
  admission_.counters().sent_bytes +=
      queue().sent_bytes() - std::exchange(sent_when_checked_, queue().sent_bytes());
}

void Session::check_time(TimePoint now) {
  const ServerLimits& limits = admission_.limits();
  // A snapshot that is still being encoded is the server's own delay.
  std::string_view next;
  if (queue().peek({&next, 1}) == 0 || queue().sent_bytes() != sent_when_checked_)
    drained_at_ = now;
  count_sent_bytes();
  if (closed_) {
    given_up_ = now - drained_at_ >= limits.drain_time;
  } else if (!admitted_) {
    if (now - opened_at_ < limits.handshake_time) return;
    refuse({Refusal::handshake_time, "no hello came in time"});
  } else if (sender_.holds_snapshot() && admission_.snapshots().is_wanted() &&
             now - drained_at_ >= limits.drain_time) {
    refuse({Refusal::idle_time,
            "the client stopped reading its snapshot, while others wait for theirs"});
  } else if (now - (sends_heartbeats_ ? heard_at_ : drained_at_) >= limits.idle_time) {
    refuse({Refusal::idle_time,
            sends_heartbeats_ ? "the client's heartbeats stopped" : "the client stopped reading"});
  }
}

void Session::welcome(v1::Welcome welcome, std::optional<Seconds> lag_limit) {
  v1::ServerMessage message;
  *message.mutable_welcome() = std::move(welcome);
  const std::chrono::milliseconds interval = sender_.takes_strides()
                                                 ? sender_.start_pacing(lag_limit, heard_at_)
                                                 : std::chrono::milliseconds();
  message.mutable_welcome()->set_report_interval(static_cast<std::uint32_t>(interval.count()));
  if (interval.count() > 0) meter_.allow_for(report_cost_bytes / Seconds(interval).count());
  send(message);
}

void Session::send(const v1::ServerMessage& message) { queue().push(frame_of(message)); }

void Session::report_resync(std::string_view why) {
  ++admission_.counters().resyncs;
  admission_.client_log().warn(*log_,
                               fmt::format("{}: {}; it will be sent a snapshot", peer_.name, why));
}

void Session::close(CloseCode code, std::string_view reason) {
  if (closed_) return;
  log_->debug("{}: closed: {}", peer_.name, reason);
  end(code, reason, {});
}

void Session::tell(std::shared_ptr<Fate> fate) {
  if (closed_) return;
  fate_ = std::move(fate);
  fate_->sent = true;
  close(fate_->code, fate_->reason);
}

void Session::refuse(const Refused& refused) {
  if (closed_) return;
  admission_.note_refusal(*log_, peer_.name, refused);
  end(close_code_of(refused.refusal), refused.what(), name_of(refused.refusal));
}

void Session::end(CloseCode code, std::string_view reason, std::string_view cause) {
  closed_ = true;
  hello_.reset();
  queue().push(close_frame(code, reason, cause));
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
