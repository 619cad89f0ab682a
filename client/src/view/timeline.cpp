#include "tickwire/detail/timeline.hpp"

#include <algorithm>

#include "schema/typed/blend.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

Timeline::Timeline(Mirror& mirror, const ComponentType& type, std::uint64_t history,
                   std::function<void(std::size_t)> on_expiry)
    : mirror_(mirror),
      type_(type),
      history_(history),
      period_(mirror.typed().period_of(type)),
      on_expiry_(std::move(on_expiry)),
      last_tick_(mirror.tick()),
      hook_(mirror.on_tick([this] { end_tick(); })) {}

Timeline::~Timeline() { hook_.remove(); }

std::uint64_t& Timeline::newest_of(EntityId id) {
  if (id.index() >= newest_.size()) newest_.resize(std::size_t{id.index()} + 1);
  return newest_[id.index()];
}

void Timeline::add(EntityId id) {
  const auto [start, end] = times_.note_change(mirror_.typed(), id, period_);
  changes_.push_back({start, end, newest_of(id)});
  newest_of(id) = first_ + changes_.size() - 1;
}

void Timeline::forget(EntityId id) {
  times_.note_start(mirror_.typed(), id);
  newest_of(id) = 0;
}

// After a skip, a seek or a rollback nothing is known of the tick before, so nothing is kept.
void Timeline::end_tick() {
  const std::uint64_t tick = mirror_.tick();
  const bool jumped = tick != std::exchange(last_tick_, tick) + mirror_.stride();
  period_ = mirror_.typed().period_of(type_);
  // Thinning and sampling put the picture so much further behind.
  const std::uint64_t delay =
      (mirror_.stride() - 1) + (mirror_.typed().far_period() - 1) + (period_ - 1);
  const auto is_old = [&](const Change& change) {
    return jumped || (tick - change.end >= delay && tick - change.end - delay >= history_);
  };
  std::size_t expired = 0;
  for (; !changes_.empty() && is_old(changes_.front()); ++expired) changes_.pop_front();
  first_ += expired;
  on_expiry_(expired);
}

Timeline::Span Timeline::locate(EntityId id, double time) const {
  if (time <= static_cast<double>(mirror_.tick())) time -= static_cast<double>(period_ - 1);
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

void Timeline::mix(const TypeInfo& type, const void* from, const void* to, const Span& span,
                   void* out) const {
  const LocalType& local = mirror_.typed().local().require(TypeKind::component, *type.cpp);
  blend(type, local.motions, from, to, span.fraction, out, span.ticks);
}

}  // namespace tickwire::detail
