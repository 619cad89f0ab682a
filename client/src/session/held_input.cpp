#include "client/session/held_input.hpp"

namespace tickwire::detail {
namespace {

// Buttons that change more often than the room ticks must not put the player ever further behind.
constexpr std::size_t most_waiting_values = 4;

}  // namespace

void HeldInput::set(Value value) {
  if (waiting_.size() == 1 && !has_news()) waiting_.clear();
  if (!waiting_.empty() &&
      (waiting_.back().buttons == value.buttons || waiting_.size() == most_waiting_values)) {
    waiting_.pop_back();
  }
  waiting_.push_back(std::move(value));
}

HeldInput::Value HeldInput::take() {
  taken_.seen.reset();
  if (!waiting_.empty()) {
    taken_ = std::move(waiting_.front());
    waiting_.pop_front();
  }
  return taken_;
}

void HeldInput::forget_presses() {
  while (waiting_.size() > 1) waiting_.pop_front();
}

}  // namespace tickwire::detail
