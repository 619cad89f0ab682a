#include "c/mirror/notice_queue.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

std::int32_t notice_kind(const Part& part, bool present) {
  if (part.kind() == Part::Kind::tag) return present ? TW_TAGGED : TW_UNTAGGED;
  if (part.kind() == Part::Kind::relation) return present ? TW_RELATED : TW_UNRELATED;
  return present ? TW_SET : TW_UNSET;
}

}  // namespace

void NoticeQueue::watch(const std::string& type, const WireSchema* schema) {
  if (schema == nullptr) {
    unchecked_.insert(type);
    return;
  }
  schema->require(TypeKind::component, type);
  names_.insert(type);
  resolve_names(*schema);
}

void NoticeQueue::resolve_names(const WireSchema& schema) {
  schema_ = schema;
  for (const std::string& name : std::exchange(unchecked_, {})) {
    try {
      schema.require(TypeKind::component, name);
      names_.insert(name);
    } catch (const Error& error) {
      wrong_name_ = std::string("cannot watch: ") + error.what();
    }
  }
  watched_.assign(schema.types().size(), false);
  for (const std::string& name : names_) {
    if (const auto type = schema.find(TypeKind::component, name)) watched_[*type] = true;
  }
}

void NoticeQueue::follow(const ShownTick& tick, const EntityIndex& before) {
  const ChangeLog& log = tick.log;
  limit_ = tick.state.limit();
  strip_global(tick);
  if (tick.replaced) resolve_names(tick.state.schema());
  add_entities(tick, before);
  add_changes(tick);
  remember_global(tick);
  if (tick.missed_from) {
    add(TW_SKIPPED, log.tick, {{"first", *tick.missed_from}, {"last", log.tick - 1}});
  }
  for (const auto& [type, value, age] : log.events)
    push(TW_EVENT, log.tick - age, {}, {type}, value);
  for (const auto& [command, reason] : log.rejected) {
    add(TW_REJECTED, log.tick, {{"command", command}, {"reason", reason}});
  }
}

// For the caller the global entity is always there, so when it goes it only loses its parts.
void NoticeQueue::strip_global(const ShownTick& tick) {
  if (!tick.replaced && tick.state.contains(EntityId::global())) return;
  for (const Part& part : std::exchange(global_parts_, {}))
    add_part(tick, EntityId::global(), part, false);
}

void NoticeQueue::remember_global(const ShownTick& tick) {
  constexpr EntityId global = EntityId::global();
  const auto changes_shape = [&](const ChangeLog::Change& change) {
    return change.id == global &&
           change.present != std::ranges::binary_search(global_parts_, change.part);
  };
  if (!std::ranges::binary_search(tick.log.created, global) &&
      std::ranges::none_of(tick.log.changes, changes_shape))
    return;
  global_parts_.clear();
  for (PartValue& held : tick.state.parts(global)) global_parts_.push_back(std::move(held.part));
}

void NoticeQueue::add_entities(const ShownTick& tick, const EntityIndex& before) {
  const auto add_entity = [&](std::int32_t kind, EntityId id) {
    if (id != EntityId::global()) push(kind, tick.log.tick, id);
  };
  if (tick.replaced) {
    for (const EntityId id : before.ids()) add_entity(TW_DESTROYED, id);
  }
  for (const auto& [id, destroyed] : tick.log.removed) {
    add_entity(destroyed ? TW_DESTROYED : TW_OUT_OF_VIEW, id);
  }
  for (const EntityId id : tick.log.created) add_entity(TW_CREATED, id);

  for (const EntityId id : tick.log.created) {
    if (names_.empty()) {
      for_each_edge(tick.state, id, [&](const Part& part) { add_part(tick, id, part, true); });
    } else {
      for (const PartValue& held : tick.state.parts(id)) add_part(tick, id, held.part, true);
    }
  }
}

// One tick can change a part several times, and in a column as well.
void NoticeQueue::add_changes(const ShownTick& tick) {
  const ChangeLog& log = tick.log;
  struct Changed {
    EntityId id;
    const Part* part;
  };
  std::vector<Changed> changed;
  for (const ChangeLog::Change& change : log.changes) {
    if (reports(change.part)) changed.push_back({change.id, &change.part});
  }
  for (const ChangeLog::Column& column : log.columns) {
    if (!reports(column.part)) continue;
    for (const EntityId id : std::span(log.column_ids).subspan(column.first, column.count)) {
      if (!tick.state.contains(id) || std::ranges::binary_search(log.created, id)) continue;
      changed.push_back({id, &column.part});
    }
  }
  const auto order = [](const Changed& each) { return std::tie(each.id, *each.part); };
  std::ranges::sort(changed, {}, order);
  changed.erase(std::ranges::unique(changed, {}, order).begin(), changed.end());
  for (const auto& [id, part] : changed) {
    const bool shows = !part->target || tick.state.shows(part->target);
    add_part(tick, id, *part, shows && tick.state.has(id, *part));
  }
}

void NoticeQueue::add_part(const ShownTick& tick, EntityId id, const Part& part, bool present) {
  if (!reports(part)) return;
  const std::int32_t kind = notice_kind(part, present);
  push(kind, tick.log.tick, id, part, kind == TW_SET ? tick.state.value(id, part).value() : "");
}

void NoticeQueue::push(std::int32_t kind, std::uint64_t tick, EntityId entity, Part part,
                       std::string bytes) {
  bytes_ += sizeof(Notice) + bytes.size() + key_footprint(part.key);
  limit_.require(bytes_ <= limit_.bytes(), "what one poll has to report");
  notices_.push_back({kind, tick, entity, std::move(part), std::move(bytes), nullptr, schema_});
}

void NoticeQueue::add(std::int32_t kind, std::uint64_t tick, nlohmann::json value) {
  push(kind, tick, {});
  notices_.back().json = std::make_shared<const nlohmann::json>(std::move(value));
}

void NoticeQueue::clear() {
  notices_.clear();
  bytes_ = 0;
}

bool NoticeQueue::take(tw_notice& out) {
  if (notices_.empty()) return false;
  const Notice notice = std::move(notices_.front());
  notices_.pop_front();
  const Part& part = notice.part;
  out.kind = notice.kind;
  out.tick = notice.tick;
  out.entity = notice.entity.value();
  out.target = part.target.value();
  tree_.start(limit_);
  if (part.type != Part::no_type) {
    const WireType& type = notice.schema.types()[part.type];
    std::vector<std::string> former_names = type.former_names;
    for (std::string& former : former_names) former = component_label(former, part.key);
    out.name = tree_.keep(component_label(type.name, part.key));
    out.former_names = tree_.keep(former_names);
    if (notice.kind != TW_UNSET) tree_.add_message(notice.schema, part.type, notice.bytes);
  } else if (notice.json) {
    tree_.add_json(*notice.json);
  } else if (!part.key.empty()) {
    tree_.add_key(part.key);
  }
  if (tree_.mark() != 0) out.value = tree_.root();
  return true;
}

}  // namespace tickwire::detail
