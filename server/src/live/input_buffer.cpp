#include "live/input_buffer.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// What a buffer that was too full is cut down to.
constexpr std::uint32_t inputs_after_catching_up = 3;
// In times of the patience: when an input is stale, and how many may wait that are not held.
constexpr std::uint32_t stale_after = 4;
constexpr std::uint32_t most_single_inputs = 2;

}  // namespace

void InputBuffer::add(GameInput command, std::optional<std::string> buttons) {
  inputs_ += buttons ? 1 : 0;
  waiting_.push_back({std::move(command), std::move(buttons)});
}

void InputBuffer::release_front(std::vector<GameInput>& commands) {
  inputs_ -= waiting_.front().buttons ? 1 : 0;
  commands.push_back(std::move(waiting_.front().command));
  waiting_.pop_front();
}

void InputBuffer::release_plain_commands(std::vector<GameInput>& commands) {
  while (!waiting_.empty() && !waiting_.front().buttons) release_front(commands);
}

bool InputBuffer::passes_over(Waiting& input, std::uint32_t patience) {
  if (!input.command.held) {
    if (inputs_ <= most_single_inputs * patience) return false;
    input.command.value.reset();
    input.command.refusal = "too many inputs are waiting: the room uses one in each tick";
    return true;
  }
  catching_up_ = inputs_ > owed_ + (catching_up_ ? inputs_after_catching_up : patience);
  const bool stale =
      std::max<std::uint64_t>(inputs_, ticks_without_) > std::uint64_t{stale_after} * patience;
  ticks_without_ -= std::min<std::uint64_t>(ticks_without_, 1);
  // After a long gap nothing is held, and an input that the next one repeats tells nothing new.
  const auto next = std::find_if(std::next(waiting_.begin()), waiting_.end(),
                                 [](const Waiting& later) { return later.buttons.has_value(); });
  const bool repeated = catching_up_ && next != waiting_.end() && next->buttons == input.buttons;
  if (!stale && !repeated && input.buttons != held_buttons_) return false;
  if (owed_ == 0) return stale || catching_up_;
  --owed_;
  return true;
}

void InputBuffer::release(std::vector<GameInput>& commands, std::uint32_t patience,
                          InputLevel& level) {
  const bool has_any = inputs_ > 0;
  // After a gap, a few inputs are those of a client that had paused. They are fresh.
  if (has_any && inputs_ <= patience) ticks_without_ = 0;
  bool used = false;
  for (release_plain_commands(commands); !used && !empty(); release_plain_commands(commands)) {
    Waiting& input = waiting_.front();
    used = !passes_over(input, patience);
    if (used) held_buttons_ = input.command.held ? input.buttons : std::nullopt;
    release_front(commands);
  }
  ticks_without_ = has_any ? 0 : ticks_without_ + 1;
  if (!used && held_buttons_) {
    ++level.starved;
    if (++owed_ > patience) held_buttons_.reset();
  }
  if (!held_buttons_) owed_ = 0;
  level.waiting = held_buttons_ ? inputs_ : 0;
  level.owed = owed_;
}

void InputBuffer::release_all(std::vector<GameInput>& commands) {
  while (!empty()) release_front(commands);
  *this = {};
}

}  // namespace tickwire::detail
