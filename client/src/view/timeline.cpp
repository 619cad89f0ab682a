#include "tickwire/detail/timeline.hpp"

#include <algorithm>

#include "schema/typed/blend.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

Timeline::Timeline(Mirror& mirror, std::uint64_t history,
                   std::function<void(std::size_t)> on_expiry)
    : mirror_(mirror),
      history_(history),
      on_expiry_(std::move(on_expiry)),
      last_tick_(mirror.tick()),
      hook_(mirror.on_tick([this] { end_tick(); })) {}

Timeline::~Timeline() { hook_.remove(); }

void Timeline::add(EntityId id) {
  if (id.index() >= newest_.size()) newest_.resize(std::size_t{id.index()} + 1);
  changes_.push_back({mirror_.tick(), newest_[id.index()]});
  newest_[id.index()] = first_ + changes_.size() - 1;
}

void Timeline::forget(EntityId id) {
  if (id.index() < newest_.size()) newest_[id.index()] = 0;
}

// After a skip, a seek or a rollback nothing is known of the tick before, so nothing is kept.
void Timeline::end_tick() {
  const std::uint64_t tick = mirror_.tick();
  const bool jumped = tick != std::exchange(last_tick_, tick) + 1;
  std::size_t expired = 0;
  for (; !changes_.empty() && (jumped || tick - changes_.front().tick >= history_); ++expired) {
    changes_.pop_front();
  }
  first_ += expired;
  on_expiry_(expired);
}

Timeline::Span Timeline::locate(EntityId id, double time) const {
  Span span;
  std::uint64_t number = id.index() < newest_.size() ? newest_[id.index()] : 0;
  while (number >= first_) {
    const auto position = static_cast<std::size_t>(number - first_);
    // A change takes one tick, however long the value had stood still before it.
    const double fraction = time - static_cast<double>(changes_[position].tick) + 1;
    if (!(fraction < 1)) break;
    span = {position, span.from, std::max(fraction, 0.0)};
    number = changes_[position].previous;
  }
  return span;
}

void Timeline::mix(const TypeInfo& type, const void* from, const void* to, double fraction,
                   void* out) const {
  const LocalType& local = mirror_.typed().local().require(TypeKind::component, *type.cpp);
  blend(type, local.motions, from, to, fraction, out);
}

}  // namespace tickwire::detail
