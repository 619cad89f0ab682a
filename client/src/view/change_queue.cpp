#include "tickwire/detail/change_queue.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::detail {

std::uint64_t& ChangeQueue::newest_of(EntityId id) {
  if (id.index() >= newest_.size()) newest_.resize(std::size_t{id.index()} + 1);
  return newest_[id.index()];
}

void ChangeQueue::add(const TickTiming& timing, EntityId id, bool is_far) {
  const auto [start, end] = times_.note_change(timing, id, is_far, period_);
  changes_.push_back({start, end, newest_of(id)});
  newest_of(id) = first_ + changes_.size() - 1;
}

void ChangeQueue::forget(std::uint64_t tick, EntityId id, bool is_far) {
  times_.note_start(tick, id, is_far);
  newest_of(id) = 0;
}

// After a skip, a seek or a rollback nothing is known of the tick before, so nothing is kept.
std::size_t ChangeQueue::end_tick(const TickTiming& timing, std::uint64_t period,
                                  std::uint64_t history) {
  const std::uint64_t tick = timing.tick;
  const bool jumped = tick != std::exchange(last_tick_, tick) + timing.stride;
  period_ = period;
  // Thinning and sampling put the picture so much further behind.
  const std::uint64_t delay = (timing.stride - 1) + (timing.far_period - 1) + (period_ - 1);
  const auto is_old = [&](const Change& change) {
    return jumped || (tick - change.end >= delay && tick - change.end - delay >= history);
  };
  std::size_t expired = 0;
  for (; !changes_.empty() && is_old(changes_.front()); ++expired) changes_.pop_front();
  first_ += expired;
  return expired;
}

ChangeQueue::Span ChangeQueue::locate(EntityId id, double time, std::uint64_t tick) const {
  if (time <= static_cast<double>(tick)) time -= static_cast<double>(period_ - 1);
  Span span;
  std::uint64_t number = id.index() < newest_.size() ? newest_[id.index()] : 0;
  while (number >= first_) {
    const auto position = static_cast<std::size_t>(number - first_);
    const Change& change = changes_[position];
    const double ticks = std::max(static_cast<double>(change.end - change.start), 1.0);
    const double fraction = (time - static_cast<double>(change.end)) / ticks + 1;
    if (!(fraction < 1)) break;
    span = {position, span.from, std::max(fraction, 0.0), ticks};
    number = change.previous;
  }
  return span;
}

}  // namespace tickwire::detail
