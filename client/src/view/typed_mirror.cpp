#include "view/typed_mirror.hpp"

#include <functional>

namespace tickwire::detail {
namespace {

void keep_first(std::exception_ptr& thrown, const std::exception_ptr& next) {
  if (!thrown) thrown = next;
}

std::string_view why_not_sent(const LocalSchema& schema, const ComponentType& type,
                              const Key& name) {
  if (schema.server_only(type, name))
    return "it is server-only or not in the schema, so no client gets it";
  if (schema.owner_only(type, name)) return "it is owner-only, so only the entity's owner gets it";
  return {};
}

}  // namespace

void TypedMirror::restart(const WireSchema& remote, MemoryLimit limit, std::exception_ptr& thrown) {
  Projection fresh(registry_, remote, local_, limit);
  Access::explain_absence(registry_, std::bind_front(why_not_sent, local_));
  keep_first(thrown, fresh.clear());
  projection_.emplace(std::move(fresh));
}

void TypedMirror::show(const WireState& state, const ChangeLog& log,
                       std::optional<std::uint64_t> missed_from, std::exception_ptr& thrown) {
  keep_first(thrown, projection_->remove(log));
  tick_ = log.tick;
  keep_first(thrown, projection_->apply(state, log));
  if (missed_from) skip_hooks_.run(thrown, *missed_from, log.tick - 1);
  for (const auto& [type, value] : log.events) {
    Projection::Reading* reading = projection_->reading(type);
    if (reading == nullptr || event_hooks_[reading->type->number].empty()) continue;
    reading->decoder.decode(value, reading->scratch.get());
    event_hooks_[reading->type->number].run(thrown, reading->scratch.get());
  }
  tick_hooks_.run(thrown);
}

HookList<const void*>& TypedMirror::event_hooks(const ComponentType& type) {
  return event_hooks_[local_.require(TypeKind::event, type).number];
}

}  // namespace tickwire::detail
