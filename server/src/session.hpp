// The server's end of one connection, without the socket: bytes in, bytes out, time passed in.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "feed.hpp"
#include "framing.hpp"
#include "logging.hpp"
#include "outbox.hpp"
#include "tickwire/close_code.hpp"
#include "tickwire/encoding.hpp"

namespace tickwire::v1 {
class ServerMessage;
}

namespace tickwire::detail {

using TimePoint = std::chrono::steady_clock::time_point;

struct SessionLimits {
  std::size_t frame_bytes = std::size_t{1} << 20U;
  std::size_t send_queue_bytes = std::size_t{2} << 20U;
  std::chrono::milliseconds handshake_time{10'000};
  /// For a client that has sent heartbeats and stops, or that never has and stops reading.
  std::chrono::milliseconds idle_time{30'000};
  /// How long a closed session may take no bytes before it is given up.
  std::chrono::milliseconds drain_time{5'000};
};

class Session {
 public:
  /// `peer` names the other end in logs. The feed must outlast the session.
  Session(Feed& feed, const SessionLimits& limits, Logger log, std::string peer, TimePoint now);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// Destroy it when the connection is lost or `done`.
  ~Session();

  // For the transport.

  /// Bad input closes the session, and does not throw.
  void receive(std::string_view bytes, TimePoint now);
  /// Applies the time limits. Call it about once a second.
  void check_time(TimePoint now);
  Outbox& outbox() { return outbox_; }
  bool closed() const { return closed_; }
  /// Closed, with nothing left that is worth sending.
  bool done() const { return closed_ && (outbox_.empty() || given_up_); }

  // For the feed.

  /// What the client should be sent for a tick.
  enum class Turn { nothing, delta, snapshot };

  const std::string& peer() const { return peer_; }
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

 private:
  void handle(std::string_view frame);
  void greet(const v1::ClientMessage& message);
  void fall_behind(std::string_view why);
  std::uint64_t backlog() const;

  Feed& feed_;
  SessionLimits limits_;
  Logger log_;
  std::string peer_;
  FrameReader frames_;
  Outbox outbox_;
  Encoding encoding_ = Encoding::packed;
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
