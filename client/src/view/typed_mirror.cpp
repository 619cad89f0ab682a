#include "view/typed_mirror.hpp"

#include <functional>
#include <memory>

#include "client/view/far_entities.hpp"
#include "replication/state/sampling.hpp"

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
  ++restarts_;
  projection_.emplace(std::move(fresh));
  rates_.assign(local_.types().size(), 0);
  for (TypeNumber number = 0; number < remote.types().size(); ++number) {
    if (const auto own = local_.wire().match(remote, number))
      rates_[*own] = remote.types()[number].rate;
  }
}

std::uint64_t TypedMirror::period_of(const ComponentType& type) const {
  const LocalType* known = rates_.empty() ? nullptr : local_.find(TypeKind::component, type);
  return known != nullptr ? sampling_period(rates_[known->number], tick_rate_) : 1;
}

bool TypedMirror::is_far(EntityId id) const {
  return log_ != nullptr && is_in_far_cell(*state_, *log_, id);
}

void TypedMirror::show(const WireState& state, const ChangeLog& log,
                       std::optional<std::uint64_t> missed_from, std::exception_ptr& thrown) {
  const auto end_show = [](TypedMirror* mirror) {
    mirror->log_ = nullptr;
    mirror->event_age_ = 0;
    mirror->changing_ = false;
  };
  const std::unique_ptr<TypedMirror, decltype(end_show)> showing(this, end_show);
  state_ = &state;
  log_ = &log;
  changing_ = true;
  changing_hooks_.run(thrown, log);
  keep_first(thrown, projection_->remove(log));
  me_ = log.me.value_or(me_);
  tick_ = log.tick;
  stride_ = log.stride;
  keep_first(thrown, projection_->apply(state, log));
  changing_ = false;
  changed_hooks_.run(thrown, log);
  if (missed_from) skip_hooks_.run(thrown, *missed_from, log.tick - 1);
  for (const auto& [type, value, age] : log.events) {
    event_age_ = age;
    Projection::Reading* reading = projection_->reading(type);
    if (reading == nullptr || event_hooks_[reading->type->number].empty()) continue;
    reading->decoder.decode(value, reading->scratch.get());
    event_hooks_[reading->type->number].run(thrown, reading->scratch.get());
  }
  event_age_ = 0;
  tick_hooks_.run(thrown);
}

HookList<const void*>& TypedMirror::event_hooks(const ComponentType& type) {
  return event_hooks_[local_.require(TypeKind::event, type).number];
}

}  // namespace tickwire::detail
