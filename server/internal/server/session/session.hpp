// The server's end of one connection, without the socket: bytes in, bytes out, time passed in.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "replication/codec/framing.hpp"
#include "server/admission/admission_control.hpp"
#include "server/session/fate.hpp"
#include "server/session/feed.hpp"
#include "server/session/input_meter.hpp"
#include "server/session/tick_sender.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::v1 {
class ServerMessage;
class Welcome;
}  // namespace tickwire::v1

namespace tickwire::detail {

std::string close_frame(CloseCode code, std::string_view reason, std::string_view cause = {});

class Session {
 public:
  /// `admission` must outlast it. With a `feed`, it enters that as soon as its hello is accepted.
  Session(AdmissionControl& admission, Peer peer, TimePoint now, Feed* feed = nullptr);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// Destroy it when the connection is lost or `done`.
  ~Session();

  // For the transport.

  /// Bad input closes the session, and does not throw.
  void receive(std::string_view bytes, TimePoint now);
  /// From now on, a call handles only a little of what has come, so that a burst from one client
  /// cannot hold up a tick. While it `has_more`, call `receive` with no bytes.
  void work_in_slices() { meter_.use_slices(); }
  bool has_more() const { return has_more_ && !closed_; }
  /// Counts against its rate of bytes what the transport has spent on it, besides what it received.
  void charge(std::size_t bytes, TimePoint now);
  /// The transport has sent it this much besides its stream, to repair losses.
  void note_parity(std::size_t bytes);
  /// The hello that has passed admission control, while it waits to enter a feed. Otherwise null.
  const v1::Hello* application() const { return hello_.get(); }
  /// Asks the feed, which must outlast it, to admit that hello, and reads what has come behind it.
  void enter(Feed& feed, Logger log, TimePoint now);
  /// What carries it, for a census. The text must last.
  void set_transport(std::string_view name) { transport_ = name; }
  /// Applies the time limits. Call it about once a second.
  void check_time(TimePoint now);
  SendQueue& queue() { return sender_.queue(); }
  bool closed() const { return closed_; }
  /// Closed, with nothing left that is worth sending.
  bool done() const { return closed_ && (sender_.unsent_bytes() == 0 || given_up_); }
  /// What it was told, if anything. The transport notes when that has been heard.
  const std::shared_ptr<Fate>& fate() const { return fate_; }

  // For the feed.

  /// Each throws Refused, if the client may only resume, or if it may not see everything.
  void require_may_join() const;
  void require_may_watch() const;
  /// Replaces the cap on its queue. A client that is not `metered` may send at any rate.
  void set_terms(std::size_t queued_bytes, bool metered);
  /// For a message that has cost far more to handle than its bytes suggest.
  void charge_extra(std::size_t bytes) { charge(bytes, heard_at_); }
  /// Logs a line about this client.
  void inform(std::string_view text);
  /// From then on, a client that can be thinned is, as far as `lag_limit` or its budget need that.
  void welcome(v1::Welcome welcome, std::optional<Seconds> lag_limit);
  void send(const v1::ServerMessage& message);
  /// When it last received anything.
  TimePoint heard_at() const { return heard_at_; }
  LinkFigures link(TimePoint now) const { return sender_.link(now); }
  std::string_view transport() const { return transport_; }
  TimePoint opened_at() const { return opened_at_; }
  /// No other client that this server has let in has the same.
  std::uint64_t number() const { return number_; }
  TickSender& sender() { return sender_; }
  /// Sends the reason after all that is queued, and leaves the feed. A second call does nothing.
  void close(CloseCode code, std::string_view reason);
  /// The same for a player whose stay has ended.
  void tell(std::shared_ptr<Fate> fate);
  /// Closes it for a check or a limit that it has failed.
  void refuse(const Refused& refused);

 private:
  void read_frames(TimePoint now);
  void handle(std::string_view bytes);
  void greet(std::string_view frame);
  void admit(Feed& feed);
  void end(CloseCode code, std::string_view reason, std::string_view cause);
  void leave();
  void count_sent_bytes();
  void report_resync(std::string_view why);

  AdmissionControl& admission_;
  Feed* feed_;
  Logger log_;
  Peer peer_;
  std::string_view transport_ = "tcp";
  std::uint64_t number_ = 0;
  std::unique_ptr<v1::Hello> hello_;
  Restrictions restrictions_;
  std::shared_ptr<Fate> fate_;
  InputMeter meter_;
  bool has_more_ = false;
  FrameReader frames_;
  TickSender sender_;
  // Whether it is counted among the clients.
  bool counted_ = false;
  bool admitted_ = false;
  bool closed_ = false;
  bool given_up_ = false;

  TimePoint opened_at_;
  TimePoint heard_at_;
  TimePoint drained_at_;
  std::uint64_t sent_when_checked_ = 0;
  bool sends_heartbeats_ = false;
};

}  // namespace tickwire::detail
