#include "tickwire/detail/timeline.hpp"

#include "schema/typed/blend.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

Timeline::Timeline(Mirror& mirror, const ComponentType& type, std::uint64_t history,
                   std::function<void(std::size_t)> on_expiry)
    : mirror_(mirror),
      changes_(mirror.tick(), mirror.typed().period_of(type)),
      hook_(mirror.on_tick([this, type, history, on_expiry = std::move(on_expiry)] {
        const TypedMirror& typed = mirror_.typed();
        on_expiry(changes_.end_tick(typed.timing(), typed.period_of(type), history));
      })) {}

Timeline::~Timeline() { hook_.remove(); }

void Timeline::add(EntityId id) {
  changes_.add(mirror_.typed().timing(), id, mirror_.typed().is_far(id));
}

void Timeline::forget(EntityId id) {
  changes_.forget(mirror_.tick(), id, mirror_.typed().is_far(id));
}

void Timeline::mix(const TypeInfo& type, const void* from, const void* to, const Span& span,
                   void* out) const {
  const LocalType& local = mirror_.typed().local().require(TypeKind::component, *type.cpp);
  blend(type, local.motions, from, to, span.fraction, out, span.ticks);
}

}  // namespace tickwire::detail
