// The server's end of one connection, without the socket: bytes in, bytes out, time passed in.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "feed.hpp"
#include "framing.hpp"
#include "gate.hpp"
#include "outbox.hpp"
#include "tickwire/close_code.hpp"
#include "tickwire/encoding.hpp"

namespace tickwire::v1 {
class ServerMessage;
}

namespace tickwire::detail {

using TimePoint = std::chrono::steady_clock::time_point;

std::string close_frame(CloseCode code, std::string_view reason, std::string_view cause = {});

class Session {
 public:
  /// The gate must outlast it. With a `feed`, it enters that as soon as its hello has passed.
  Session(Gate& gate, Peer peer, TimePoint now, Feed* feed = nullptr);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// Destroy it when the connection is lost or `done`.
  ~Session();

  // For the transport.

  /// Bad input closes the session, and does not throw.
  void receive(std::string_view bytes, TimePoint now);
  /// From now on, a call handles only a little of what has come, so that a burst from one client
  /// cannot hold up a tick. While it `has_more`, call `receive` with no bytes.
  void work_in_slices() { sliced_ = true; }
  bool has_more() const { return has_more_ && !closed_; }
  /// Counts against its rate of bytes what the transport has spent on it, besides what it received.
  void charge(std::size_t bytes, TimePoint now);
  /// The hello that has passed the gate, while it waits to enter a feed. Otherwise null.
  const v1::Hello* application() const { return hello_.get(); }
  /// Asks the feed, which must outlast it, to admit that hello, and reads what has come behind it.
  void enter(Feed& feed, Logger log, TimePoint now);
  /// Applies the time limits. Call it about once a second.
  void check_time(TimePoint now);
  Outbox& outbox() { return outbox_; }
  bool closed() const { return closed_; }
  /// Closed, with nothing left that is worth sending.
  bool done() const { return closed_ && (outbox_.empty() || given_up_); }

  // For the feed.

  /// What the client should be sent for a tick.
  enum class Turn { nothing, delta, snapshot };

  /// Each throws Refused, if the client may only resume, or if it may not see everything.
  void require_may_join() const;
  void require_may_watch() const;
  /// Replaces the cap on its queue. A client that is not `metered` may send at any rate.
  void set_terms(std::size_t queued_bytes, bool metered);
  /// For a message that has cost far more to handle than its bytes suggest.
  void charge_extra(std::size_t bytes) { charge(bytes, heard_at_); }
  /// Logs a line about this client.
  void inform(std::string_view text);
  Encoding encoding() const { return encoding_; }
  void send(const v1::ServerMessage& message);
  /// Call it once for each tick. With `must_arrive`, the answer is never `nothing`.
  Turn next_turn(bool must_arrive);
  /// Call it once the turn's bytes are in the outbox.
  void end_turn(Turn turn, std::uint64_t tick);
  /// Makes its next turn a snapshot, without the delay that a slow client gets.
  void restart_stream();
  bool awaits_snapshot() const { return needs_snapshot_; }
  /// Whether it has so much waiting that a feed that skips nobody should hold.
  bool congested() const;
  /// Whether the client has answered the last tick that it was sent.
  bool answered() const { return answered_; }
  /// Sends the reason after all that is queued, and leaves the feed. A second call does nothing.
  void close(CloseCode code, std::string_view reason);
  /// Closes it for a check or a limit that it has failed.
  void refuse(const Refused& refused);

 private:
  void read_frames(TimePoint now);
  void handle(std::string_view frame);
  void greet(std::string_view frame);
  void admit(Feed& feed);
  void end(CloseCode code, std::string_view reason, std::string_view cause);
  void leave();
  void count_sent_bytes();
  void fall_behind(std::string_view why);
  std::uint64_t backlog() const;

  Gate& gate_;
  Feed* feed_;
  Logger log_;
  Peer peer_;
  std::unique_ptr<v1::Hello> hello_;
  Restrictions restrictions_;
  std::size_t queued_bytes_;
  std::optional<RateLimit> byte_rate_;
  std::size_t slice_cost_ = 0;
  bool sliced_ = false;
  bool has_more_ = false;
  FrameReader frames_;
  Outbox outbox_;
  Encoding encoding_ = Encoding::packed;
  // Whether it is among the gate's clients.
  bool counted_ = false;
  bool admitted_ = false;
  bool closed_ = false;
  bool given_up_ = false;

  TimePoint opened_at_;
  TimePoint heard_at_;
  TimePoint drained_at_;
  std::uint64_t sent_when_checked_ = 0;
  bool sends_heartbeats_ = false;
  std::uint64_t last_tick_ = 0;
  bool answered_ = true;

  bool needs_snapshot_ = true;
  bool must_drain_ = false;
  std::uint64_t turns_ = 0;
  std::uint64_t snapshot_turn_ = 0;
  std::uint64_t resync_delay_ = 0;
  // Where the last snapshot began and ended among the outbox's bytes.
  std::uint64_t snapshot_begin_ = 0;
  std::uint64_t snapshot_end_ = 0;
  std::uint64_t allowance_ = 0;
};

}  // namespace tickwire::detail
