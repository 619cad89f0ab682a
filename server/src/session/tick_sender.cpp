#include "server/session/tick_sender.hpp"

#include <algorithm>

#include "schema/wire/proto_output.hpp"
#include "server/session/client_frame.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// In turns, which are ticks. A client that keeps up for twice the longest delay starts afresh.
constexpr std::uint64_t shortest_resync_delay = 8;
constexpr std::uint64_t longest_resync_delay = 512;
// A thinned client whose link has recovered waits for its turn, unless that takes longer than this.
constexpr Seconds longest_wait_for_turn{0.5};

std::chrono::milliseconds whole_milliseconds(Seconds time) {
  return std::chrono::round<std::chrono::milliseconds>(
      std::min<Seconds>(time, std::chrono::days(1)));
}

}  // namespace

std::chrono::milliseconds TickSender::start_pacing(std::optional<Seconds> lag_limit,
                                                   TimePoint now) {
  return pacer_.emplace(lag_limit, now).report_interval();
}

// Between two of its ticks, a thinned client is half a stride further behind on average.
LinkFigures TickSender::link(TimePoint now) const {
  if (!pacer_) return {};
  const LinkMeter& meter = pacer_->meter();
  return {whole_milliseconds(meter.delay(now) + tick_time_ * (stride() - 1) / 2),
          whole_milliseconds(meter.round_trip()), stride()};
}

void TickSender::receive(const v1::ClientMessage& message, TimePoint now) {
  if (message.has_report() && pacer_) pacer_->meter().note_report(message.report(), now);
  if (message.has_answered() && message.answered() == last_tick_) answered_ = true;
  if (message.has_resync() && !needs_snapshot_) fall_behind("its mirror is out of sync");
  acks_->rejections.confirm(message.confirmed());
}

void TickSender::reject_command(const ClientFrame& frame, const char* reason) {
  const std::optional<SentCommand>& command = frame.command();
  if (command && command->sequence > acks_->acked) acks_->answer(command->sequence, reason);
}

std::uint64_t TickSender::backlog() const {
  return queue_.pushed() - std::max(queue_.sent(), snapshot_end_) + events_.bytes();
}

void TickSender::await_snapshot() {
  needs_snapshot_ = true;
  thinned_.reset();
  events_.clear();
}

void TickSender::fall_behind(std::string_view why) {
  await_snapshot();
  must_drain_ = true;
  const bool calm = turns_ - snapshot_turn_ > 2 * longest_resync_delay;
  resync_delay_ = calm || resync_delay_ == 0
                      ? 1
                      : std::clamp(2 * resync_delay_, shortest_resync_delay, longest_resync_delay);
  on_resync_(why);
}

void TickSender::restart() {
  await_snapshot();
  must_drain_ = over_cap() || queue_.sent() < snapshot_end_;
  resync_delay_ = 0;
}

bool TickSender::holds_snapshot() {
  if (claim_ && queue_.sent() >= snapshot_end_) claim_.reset();
  return claim_ != nullptr;
}

bool TickSender::skips_tick(const TickSource& source) {
  if (!needs_snapshot_ && backlog() > cap_bytes_ + allowance_) fall_behind("it reads too slowly");
  if (thinned_ && stride() == longest_stride && pacer_.value().is_hopeless()) {
    fall_behind("its link or its budget is too thin even for every 64th tick");
  }
  if (!needs_snapshot_) return false;
  const bool drained = queue_.empty() && (!pacer_ || pacer_->has_drained());
  if ((must_drain_ && !drained) || turns_ - snapshot_turn_ < resync_delay_) return true;
  if (!snapshots_.is_spent() || !SnapshotBudget::is_large(source.snapshot_cost(format_)))
    return false;
  snapshots_.note_waiting();
  return true;
}

void TickSender::prepare(TickSource& source) {
  thinned_.value().prepare(source.groups(), source.strides(), format_);
}

void TickSender::send(TickSource& source, TickWriter& writer, Delivery delivery, TimePoint now) {
  ++turns_;
  now_ = now;
  if (queue_.empty()) allowance_ = 0;
  holds_snapshot();
  const bool due = !thinned_ || source.strides().is_due(stride());
  if (pacer_) {
    tick_time_ = source.tick_time();
    if (count_losses_ && pacer_->wants_losses(now))
      pacer_->meter().note_losses(count_losses_(), now);
    pacer_->begin_tick(now, tick_time_, queue_.sent_bytes() + parity_bytes_, due);
  }
  if (delivery == Delivery::may_skip && skips_tick(source)) return;
  if (thinned_) source.hold_events(events_);
  if (due || is_worth_a_tick_out_of_turn(source)) write_tick(source, writer);
}

bool TickSender::is_worth_a_tick_out_of_turn(TickSource& source) const {
  const std::uint32_t wanted = pacer_.value().wanted_stride();
  const auto ticks_left = static_cast<double>(stride() - source.tick() % stride());
  return wanted < stride() && source.strides().is_due(wanted) &&
         tick_time_ * ticks_left > longest_wait_for_turn;
}

void TickSender::flush(TickSource& source, TickWriter& writer) {
  if (thinned_ && last_tick_ != source.tick()) write_tick(source, writer);
}

void TickSender::send_last_state(TickSource& source, TickWriter& writer) {
  needs_snapshot_ ? write_tick(source, writer) : flush(source, writer);
}

void TickSender::write_tick(TickSource& source, TickWriter& writer) {
  const std::uint64_t begin = queue_.pushed();
  const std::uint64_t finished = writer.finished();
  const std::uint32_t used_stride = stride();
  const bool in_turn = !needs_snapshot_ && (!thinned_ || source.strides().is_due(used_stride));
  writer.write_to(queue_, format_);
  needs_snapshot_ ? source.write_snapshot(writer) : write_delta(source, writer);
  write_acks(writer, source.me(), needs_snapshot_);
  writer.finish();
  last_tick_ = source.tick();
  answered_ = false;
  const std::uint64_t bytes = queue_.pushed() - begin;
  if (pacer_) {
    pacer_->meter().note_sent(writer.finished() - finished, bytes, now_);
    // One that changes the stride has the steps of the next in it as well.
    if (in_turn && stride() == used_stride) pacer_->note_delta(used_stride, bytes);
  }
  if (!needs_snapshot_) return;
  needs_snapshot_ = must_drain_ = false;
  snapshot_turn_ = turns_;
  snapshot_end_ = queue_.pushed();
  allowance_ = bytes;
  if (SnapshotBudget::is_large(bytes)) claim_ = snapshots_.claim(bytes, queue_.shared_since(begin));
}

// A stride can begin only where it is due, so the way to a long one may lead through shorter ones.
void TickSender::write_delta(TickSource& source, TickWriter& writer) {
  std::uint32_t next = pacer_ ? pacer_->wanted_stride() : 1;
  while (next > 1 && !source.strides().is_due(next)) next /= 2;
  if (!thinned_) {
    source.write_delta(writer, takes_strides_);
    if (next > 1) thinned_.emplace(source.groups(), source.strides(), next, writer);
    return;
  }
  thinned_->write_delta({source.tick(), source.tick() - last_tick_}, source.groups(),
                        source.strides(), next, writer);
  events_.write(source.tick(), writer);
  events_.clear();
  if (next == 1) thinned_.reset();
}

// A snapshot repeats all that a player has not confirmed, and a delta has only what is new.
void TickSender::write_acks(TickWriter& writer, std::optional<EntityId> me, bool snapshot) {
  std::string fields;
  const bool repeats = snapshot && me;
  if (snapshot) told_acked_ = 0;
  if (acks_->acked != told_acked_ || repeats) {
    put_number(fields, v1::Tick::kAckedFieldNumber, acks_->acked);
    acks_->rejections.each_after(told_acked_, [&](std::uint64_t sequence, const std::string& why) {
      put_nested(fields, v1::Tick::kRejectedFieldNumber, [&] {
        put_number(fields, v1::Rejection::kSequenceFieldNumber, sequence);
        put_bytes(fields, v1::Rejection::kReasonFieldNumber, why);
      });
    });
    told_acked_ = acks_->acked;
  }
  if (me && (*me != told_me_ || repeats)) {
    put_number(fields, v1::Tick::kMeFieldNumber, me->value());
    told_me_ = *me;
  }
  const auto put_level = [&](unsigned field, std::uint32_t count) {
    if (count != 0) put_number(fields, field, count);
  };
  put_level(v1::Tick::kInputsWaitingFieldNumber, acks_->inputs.waiting);
  put_level(v1::Tick::kInputsOwedFieldNumber, acks_->inputs.owed);
  put_level(v1::Tick::kInputsStarvedFieldNumber, std::exchange(acks_->inputs.starved, 0));
  writer.add_fields(fields);
}

}  // namespace tickwire::detail
