#include "tickwire/detail/timeline.hpp"

#include <algorithm>

#include "replication/state/sampling.hpp"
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

Timeline::Newest& Timeline::newest_of(EntityId id) {
  if (id.index() >= newest_.size()) newest_.resize(std::size_t{id.index()} + 1);
  return newest_[id.index()];
}

std::uint64_t Timeline::sampled_at(std::uint64_t tick, bool is_far) const {
  if (is_far) tick = last_sample(tick, mirror_.typed().far_period());
  return period_ > 1 ? last_sample(tick, period_) : tick;
}

// A change takes from one sample to the next, however long the value had stood still before it.
void Timeline::add(EntityId id) {
  Newest& newest = newest_of(id);
  const std::uint64_t tick = mirror_.tick();
  const std::uint64_t before = tick - std::min<std::uint64_t>(mirror_.stride(), tick);
  const bool is_far = mirror_.typed().is_far(id);
  // With no sample in this delta, the value came with a move, and is as new as that.
  const std::uint64_t end = sampled_at(tick, is_far) > before ? sampled_at(tick, is_far) : tick;
  const std::uint64_t start = sampled_at(before, is_far || newest.is_far);
  changes_.push_back(
      {newest.since < end ? std::max(start, newest.since) : start, end, newest.change});
  newest = {first_ + changes_.size() - 1, end, is_far};
}

void Timeline::forget(EntityId id) {
  newest_of(id) = {0, mirror_.tick(), mirror_.typed().is_far(id)};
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
  std::uint64_t number = id.index() < newest_.size() ? newest_[id.index()].change : 0;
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
