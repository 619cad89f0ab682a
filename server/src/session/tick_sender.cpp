#include "server/session/tick_sender.hpp"

#include <algorithm>

#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// In turns, which are ticks. A client that keeps up for twice the longest delay starts afresh.
constexpr std::uint64_t shortest_resync_delay = 8;
constexpr std::uint64_t longest_resync_delay = 512;

}  // namespace

void TickSender::receive(const v1::ClientMessage& message) {
  if (message.has_answered() && message.answered() == last_tick_) answered_ = true;
  if (message.has_resync() && !needs_snapshot_) fall_behind("its mirror is out of sync");
  acks_->rejections.confirm(message.confirmed());
}

void TickSender::reject_command(const v1::ClientMessage& message, const char* reason) {
  if (message.command().sequence() > acks_->acked) {
    acks_->answer(message.command().sequence(), reason);
  }
}

std::uint64_t TickSender::backlog() const {
  return queue_.pushed() - std::max(queue_.sent(), snapshot_end_);
}

void TickSender::fall_behind(std::string_view why) {
  needs_snapshot_ = must_drain_ = true;
  const bool calm = turns_ - snapshot_turn_ > 2 * longest_resync_delay;
  resync_delay_ = calm || resync_delay_ == 0
                      ? 1
                      : std::clamp(2 * resync_delay_, shortest_resync_delay, longest_resync_delay);
  on_resync_(why);
}

void TickSender::restart() {
  needs_snapshot_ = true;
  must_drain_ = over_cap() || queue_.sent() < snapshot_end_;
  resync_delay_ = 0;
}

bool TickSender::skips_tick() {
  if (!needs_snapshot_ && backlog() > cap_bytes_ + allowance_) fall_behind("it reads too slowly");
  return needs_snapshot_ &&
         ((must_drain_ && !queue_.empty()) || turns_ - snapshot_turn_ < resync_delay_);
}

void TickSender::send(TickSource& source, TickWriter& writer, Delivery delivery) {
  ++turns_;
  if (queue_.empty()) allowance_ = 0;
  if (delivery == Delivery::may_skip && skips_tick()) return;

  const std::uint64_t begin = queue_.pushed();
  writer.write_to(queue_, format_);
  needs_snapshot_ ? source.write_snapshot(writer) : source.write_delta(writer);
  write_acks(writer, source.me(), needs_snapshot_);
  writer.finish();
  last_tick_ = source.tick();
  answered_ = false;
  if (!needs_snapshot_) return;
  needs_snapshot_ = must_drain_ = false;
  snapshot_turn_ = turns_;
  snapshot_end_ = queue_.pushed();
  allowance_ = snapshot_end_ - begin;
}

void TickSender::send_last_state(TickSource& source, TickWriter& writer) {
  if (needs_snapshot_) send(source, writer, Delivery::must_arrive);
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
  writer.add_fields(fields);
}

}  // namespace tickwire::detail
