// The one way in which ticks leave a server, whether they come from a game, a recording or NATS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/session/rejections.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::v1 {
class ClientMessage;
}

namespace tickwire::detail {

/// The answers to one client's commands. A player's outlast its connections.
struct Acknowledgements {
  /// Every command up to this number has been applied or rejected.
  std::uint64_t acked = 0;
  Rejections rejections;

  void answer(std::uint64_t sequence, const std::optional<std::string>& rejection) {
    acked = sequence;
    if (rejection) rejections.add(sequence, *rejection);
  }
};

/// Owns one session's queue, and decides what each tick adds to it: a delta, a snapshot or nothing.
/// A client whose queue is over its cap is skipped until that has drained, and is then sent a
/// snapshot. The more often that happens, the longer it waits for one.
class TickSender {
 public:
  /// Whether a slow client may miss a tick.
  enum class Delivery { may_skip, must_arrive };

  /// `on_resync` hears why, each time that the client falls behind.
  TickSender(std::size_t cap_bytes, std::function<void(std::string_view why)> on_resync)
      : cap_bytes_(cap_bytes), on_resync_(std::move(on_resync)) {}
  TickSender(const TickSender&) = delete;
  TickSender& operator=(const TickSender&) = delete;

  SendQueue& queue() { return queue_; }
  void set_cap(std::size_t bytes) { cap_bytes_ = bytes; }
  Format format() const { return format_; }
  void set_format(Format format) { format_ = format; }
  /// From now on it reports this player's answers. Null ends that.
  void acknowledge_for(Acknowledgements* player) {
    acks_ = player != nullptr ? player : &own_acks_;
  }

  /// Takes note of what a message says about ticks and answers.
  void receive(const v1::ClientMessage& message);
  /// For a client that cannot play: rejects the message's command, if it has a new one.
  void reject_command(const v1::ClientMessage& message, const char* reason);

  /// Call it once for each tick. `writer` is scratch space, which senders can share.
  void send(TickSource& source, TickWriter& writer, Delivery delivery);
  /// Before the end: a client that had fallen behind still gets the last state.
  void send_last_state(TickSource& source, TickWriter& writer);
  /// Makes the next tick a snapshot, without the delay that a slow client gets.
  void restart();

  bool awaits_snapshot() const { return needs_snapshot_; }
  std::uint64_t unsent_bytes() const { return queue_.pushed() - queue_.sent(); }
  bool over_cap() const { return backlog() > cap_bytes_; }
  /// Whether it has so much waiting that a feed that skips nobody should hold.
  bool congested() const { return backlog() > cap_bytes_ / 2; }
  /// Whether the client has answered the last tick that it was sent.
  bool answered() const { return answered_; }

 private:
  /// The bytes that wait, but for those of a snapshot.
  std::uint64_t backlog() const;
  void fall_behind(std::string_view why);
  bool skips_tick();
  void write_acks(TickWriter& writer, std::optional<EntityId> me, bool snapshot);

  SendQueue queue_;
  std::size_t cap_bytes_;
  Format format_ = Format::packed;
  std::uint64_t last_tick_ = 0;
  bool answered_ = true;

  bool needs_snapshot_ = true;
  bool must_drain_ = false;
  // These three count calls of `send`.
  std::uint64_t turns_ = 0;
  std::uint64_t snapshot_turn_ = 0;
  std::uint64_t resync_delay_ = 0;
  // Where the last snapshot ended among the queue's bytes. Its size is added to the cap until the
  // queue has once been empty.
  std::uint64_t snapshot_end_ = 0;
  std::uint64_t allowance_ = 0;

  Acknowledgements* acks_ = &own_acks_;
  std::uint64_t told_acked_ = 0;
  EntityId told_me_;
  Acknowledgements own_acks_;
  std::function<void(std::string_view why)> on_resync_;
};

}  // namespace tickwire::detail
