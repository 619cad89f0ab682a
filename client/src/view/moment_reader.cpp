#include "view/moment_reader.hpp"

#include <algorithm>
#include <set>

#include "replication/state/sampling.hpp"

namespace tickwire::detail {

Moment MomentReader::whole_mirror() {
  restarts_ = mirror_.restarts();
  moment_ = {.tick = mirror_.tick(), .jumps = true, .replaces = true};
  const std::vector<EntityId> all = Access::entities(mirror_.registry());
  for (const EntityId id : all) ids_.note_arrival(id, std::nullopt);
  for (const EntityId id : all) add_entity(id);
  return std::move(moment_);
}

void MomentReader::note_old_value(EntityId id, const TypedPart& name) {
  if (const void* old = name.find(mirror_.registry(), id)) {
    moment_.glides.push_back({{id, {name.type, name.key}}, ErasedObject(*name.type->type, old)});
  }
}

void MomentReader::begin(const ChangeLog& log) {
  moment_ = {.tick = log.tick, .stride = log.stride};
  moment_.replaces = std::exchange(restarts_, mirror_.restarts()) != mirror_.restarts();
  moment_.jumps = moment_.replaces || log.tick != mirror_.tick() + log.stride;
  if (moment_.replaces) ids_.note_all_departed();
  for (const auto& [id, destroyed] : log.removed) {
    if (id != EntityId::global()) {
      moment_.removed.emplace_back(ids_.of(id),
                                   destroyed ? Removal::destroyed : Removal::out_of_view);
      ids_.note_departure(id, log.tick);
      continue;
    }
    for (TypedPart& part : parts_of(mirror_.registry(), mirror_.local(), id)) {
      add_edit(moment_.taken, id, std::move(part));
    }
  }
  for (const ChangeLog::Column& column : log.columns) {
    const auto name = TypedPart::of(mirror_, column.part);
    for (std::size_t i = 0; name && i < column.count; ++i) {
      note_old_value(log.column_ids[column.first + i], *name);
    }
  }
  for (const auto& [id, part, present] : log.changes) {
    const auto name = present ? TypedPart::of(mirror_, part) : std::nullopt;
    if (!name || !name->is_component()) continue;
    note_old_value(id, *name);
    if (name->find(mirror_.registry(), id) == nullptr)
      moment_.put.push_back({id, {name->type, name->key}});
  }
}

Moment MomentReader::end(const ChangeLog& log, std::optional<PlayerId> player) {
  for (const EntityId id : log.created) {
    const ConstEntity entity = mirror_.registry().get(id);
    const Controller* mark = entity.owns<Controller>() ? &entity.get<Controller>() : nullptr;
    const bool is_own = mark != nullptr && mark->player == player;
    ids_.note_arrival(id, is_own ? std::optional(mark->birth) : std::nullopt);
  }
  for (auto& [id, part] : std::exchange(moment_.put, {})) {
    if (part.read(mirror_.registry(), id)) add_edit(moment_.put, id, std::move(part));
  }
  for (const EntityId id : log.created) add_entity(id);
  add_changes(log);
  finish_glides(log);
  add_events(log);
  return std::move(moment_);
}

void MomentReader::add_edit(std::vector<Moment::Edit>& edits, EntityId id, TypedPart part) {
  if (part.is_component())
    times_[part.type->number].note_start(mirror_.tick(), id, mirror_.is_far(id));
  part.target = ids_.of(part.target);
  edits.push_back({ids_.of(id), std::move(part)});
}

void MomentReader::add_entity(EntityId id) {
  const Registry& registry = mirror_.registry();
  moment_.created.emplace_back(ids_.of(id), registry.get(id).uid());
  for (TypedPart& part : parts_of(registry, mirror_.local(), id)) {
    add_edit(moment_.put, id, std::move(part));
  }
}

void MomentReader::add_changes(const ChangeLog& log) {
  for (const auto& [id, part, present] : log.changes) {
    auto typed = TypedPart::of(mirror_, part);
    if (typed && !present) {
      add_edit(moment_.taken, id, std::move(*typed));
    } else if (typed && !typed->is_component() && typed->read(mirror_.registry(), id)) {
      add_edit(moment_.put, id, std::move(*typed));
    }
  }
}

// A new relation can change what an entity's numbers mean, as when a place becomes one within a
// parent. So they jump together with the relation, and never show with the wrong one.
void MomentReader::finish_glides(const ChangeLog& log) {
  std::set<EntityId> related_anew;
  for (const ChangeLog::Change& change : log.changes) {
    if (change.part.kind() == Part::Kind::relation) related_anew.insert(change.id);
  }
  std::vector<std::uint64_t> periods(times_.size());
  std::vector<Moment::Glide> changes = std::exchange(moment_.glides, {});
  moment_.glides.reserve(changes.size());
  for (Moment::Glide& glide : changes) {
    if (!glide.part.read(mirror_.registry(), glide.id)) continue;
    if (moment_.jumps || related_anew.contains(glide.id)) {
      add_edit(moment_.put, glide.id, std::move(glide.part));
      continue;
    }
    const LocalType& type = *glide.part.type;
    std::uint64_t& period = periods[type.number];
    if (period == 0) period = mirror_.period_of(*type.type);
    const auto [start, end] = times_[type.number].note_change(mirror_.timing(), glide.id,
                                                              mirror_.is_far(glide.id), period);
    moment_.glides.push_back({{ids_.of(glide.id), std::move(glide.part)},
                              std::move(glide.before),
                              start,
                              end,
                              std::min(period, longest_drawn_period) - 1});
  }
}

void MomentReader::add_events(const ChangeLog& log) {
  for (const auto& [type, value, age] : log.events) {
    const Projection::Reading* reading = mirror_.reading(type);
    if (reading == nullptr) continue;
    moment_.events.push_back({log.tick - age, reading->type, reading->decoder, value});
  }
}

}  // namespace tickwire::detail
