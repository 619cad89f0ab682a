// The one way in which ticks leave a server, whether they come from a game, a recording or NATS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "replication/state/input_level.hpp"
#include "replication/thin/thinned_reader.hpp"
#include "server/pacing/link_pacer.hpp"
#include "server/session/link_figures.hpp"
#include "server/session/rejections.hpp"
#include "server/session/snapshot_budget.hpp"
#include "server/session/tick_source.hpp"

namespace tickwire::v1 {
class ClientMessage;
}

namespace tickwire::detail {

class ClientFrame;

/// The answers to one client's commands. A player's outlast its connections.
struct Acknowledgements {
  /// Every command up to this number has been applied or rejected.
  std::uint64_t acked = 0;
  Rejections rejections;
  /// Its count of starved ticks starts again whenever it is sent.
  InputLevel inputs;

  void answer(std::uint64_t sequence, const std::optional<std::string>& rejection) {
    acked = sequence;
    if (rejection) rejections.add(sequence, *rejection);
  }
};

/// Owns one session's queue, and decides what each tick adds to it: a delta, a snapshot or nothing.
/// A client whose link is too thin for its limit on lag, or for its budget, gets only some deltas.
/// A client whose queue is over its cap is skipped until that has drained, and is then sent a
/// snapshot. The more often that happens, the longer it waits for one. A large one also waits
/// while the server's budget for them is spent.
class TickSender {
 public:
  /// Whether a slow client may miss the events of a tick.
  enum class Delivery { may_skip, must_arrive };

  /// `on_resync` hears why, each time that the client falls behind.
  TickSender(std::size_t cap_bytes, SnapshotBudget& snapshots,
             std::function<void(std::string_view why)> on_resync)
      : cap_bytes_(cap_bytes), snapshots_(snapshots), on_resync_(std::move(on_resync)) {}
  TickSender(const TickSender&) = delete;
  TickSender& operator=(const TickSender&) = delete;

  SendQueue& queue() { return queue_; }
  void set_cap(std::size_t bytes) { cap_bytes_ = bytes; }
  Format format() const { return format_; }
  bool takes_strides() const { return takes_strides_; }
  void set_format(Format format, bool takes_strides) {
    format_ = format;
    takes_strides_ = takes_strides;
  }
  /// For a client that takes strides. Returns how often it is to report. Without a `lag_limit`,
  /// only a budget thins it.
  std::chrono::milliseconds start_pacing(std::optional<Seconds> lag_limit, TimePoint now);
  /// 0 is none.
  void set_budget(std::size_t bytes_per_second) {
    if (pacer_) pacer_->set_budget(bytes_per_second);
  }
  /// `count` grows whenever the transport loses a packet. It is asked only now and then.
  void count_losses_with(std::function<std::uint64_t()> count) { count_losses_ = std::move(count); }
  /// Bytes that the transport has added. They count against its budget.
  void note_parity(std::size_t bytes) { parity_bytes_ += bytes; }
  /// From now on it reports this player's answers. Null ends that.
  void acknowledge_for(Acknowledgements* player) {
    acks_ = player != nullptr ? player : &own_acks_;
  }

  /// Takes note of what a message says about ticks and answers.
  void receive(const v1::ClientMessage& message, TimePoint now);
  /// For a client that cannot play: rejects the frame's command, if it has a new one.
  void reject_command(const ClientFrame& frame, const char* reason);

  /// Starts to fetch what `send` needs besides the sender itself.
  void fetch() const {
    queue_.fetch();
    if (pacer_) pacer_->meter().fetch();
  }
  /// Call it in each tick in which the client is `thinned`, before any of that source's senders
  /// sends.
  void prepare(TickSource& source);
  /// Call it once for each tick. `writer` is scratch space, which senders can share.
  void send(TickSource& source, TickWriter& writer, Delivery delivery, TimePoint now);
  /// After `send`, if the source will not go on soon: a thinned client gets that tick all the same.
  void flush(TickSource& source, TickWriter& writer);
  /// Before the end: a client that had fallen behind also gets the last state.
  void send_last_state(TickSource& source, TickWriter& writer);
  /// Makes the next tick a snapshot, without the delay that a slow client gets.
  void restart();

  bool thinned() const { return thinned_.has_value(); }
  /// Whether its link or its budget has no bytes to spare for parity.
  bool is_short_of_bytes() const { return thinned() || (pacer_ && pacer_->is_over_budget()); }
  LinkFigures link(TimePoint now) const;
  bool awaits_snapshot() const { return needs_snapshot_; }
  /// Lets go of its share of the server's budget, if its snapshot is on its way. Returns whether it
  /// still has one.
  bool holds_snapshot();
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
  void await_snapshot();
  bool skips_tick(const TickSource& source);
  std::uint32_t stride() const { return thinned_ ? thinned_->stride() : 1; }
  bool is_worth_a_tick_out_of_turn(TickSource& source) const;
  void write_tick(TickSource& source, TickWriter& writer);
  void write_delta(TickSource& source, TickWriter& writer);
  void write_acks(TickWriter& writer, std::optional<EntityId> me, bool snapshot);

  SendQueue queue_;
  std::size_t cap_bytes_;
  Format format_ = Format::packed;
  bool takes_strides_ = false;
  std::uint64_t last_tick_ = 0;
  bool answered_ = true;

  // The time of the source's last tick, and the length of one.
  TimePoint now_;
  Seconds tick_time_{};
  std::optional<LinkPacer> pacer_;
  std::uint64_t parity_bytes_ = 0;
  std::function<std::uint64_t()> count_losses_;
  std::optional<ThinnedReader> thinned_;
  // Those of the ticks that it has not been sent yet.
  HeldEvents events_;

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
  SnapshotBudget& snapshots_;
  SnapshotBudget::Claim claim_;

  Acknowledgements* acks_ = &own_acks_;
  std::uint64_t told_acked_ = 0;
  EntityId told_me_;
  Acknowledgements own_acks_;
  std::function<void(std::string_view why)> on_resync_;
};

}  // namespace tickwire::detail
