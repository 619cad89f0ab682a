#include "client/session/input_sender.hpp"

#include <algorithm>

namespace tickwire::detail {

// Three seconds' worth may be unanswered. That bounds a rollback, and leaves room for other
// commands.
bool InputSender::can_send(const Pace& pace) const {
  const double most_unanswered = std::clamp(3 * pace.rate, 128.0, 512.0);
  return type_ && pace.rate > 0 && static_cast<double>(clock_.unanswered()) < most_unanswered;
}

bool InputSender::advance(const Pace& pace) {
  if (!can_send(pace)) {
    clock_.make_one_due();
    if (type_) input_.forget_presses();
    return false;
  }
  if (!pace.lockstep) clock_.advance(pace.now, pace.rate);
  return true;
}

void InputSender::send_one() { clock_.note_sent(send_(type_.value(), input_.take())); }

void InputSender::send_due(const Pace& pace) {
  if (!advance(pace)) return;
  while (clock_.is_due() && can_send(pace)) send_one();
  // A button takes effect in its own frame, even in one that falls between two ticks.
  if (!pace.lockstep && input_.has_news() && clock_.is_due(1) && can_send(pace)) send_one();
}

void InputSender::hold(TypeNumber type, HeldInput::Value value, const Pace& pace) {
  type_ = type;
  given_since_poll_ = true;
  input_.set(std::move(value));
  send_due(pace);
}

void InputSender::end_poll(const Pace& pace) {
  if (std::exchange(given_since_poll_, false) || caller_sends_) {
    advance(pace);
  } else {
    send_due(pace);
  }
}

void InputSender::note_tick(std::uint64_t acked, const ChangeLog& log, bool lockstep) {
  clock_.note_tick(acked, log.inputs, log.stride);
  if (lockstep) clock_.make_one_due();
}

TimePoint InputSender::due_at(const Pace& pace) const {
  return can_send(pace) && !pace.lockstep ? clock_.due_at(pace.rate) : TimePoint::max();
}

}  // namespace tickwire::detail
