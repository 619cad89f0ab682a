#include "replication/receive/projection.hpp"

namespace tickwire::detail {

Projection::Projection(Registry& registry, const WireSchema& remote, const LocalSchema& local,
                       MemoryLimit limit)
    : registry_(registry),
      local_(local),
      meter_(registry, local, limit),
      readings_(remote.types().size()) {
  for (TypeNumber number = 0; number < readings_.size(); ++number) {
    const TypeKind kind = remote.types()[number].kind;
    const auto match = local_.wire().match(remote, number);
    if (!match || (kind != TypeKind::component && kind != TypeKind::event)) continue;
    const LocalType& type = local_.types()[*match];
    readings_[number] =
        Reading{Decoder(remote, number, local_, *match, {.most = limit.bytes()}), &type,
                ErasedObject(*type.type),
                kind == TypeKind::component ? &Access::pool(registry, *type.type) : nullptr};
  }
}

template <class Step>
void Projection::guarded(const Step& step) {
  try {
    step();
  } catch (...) {
    if (!thrown_) thrown_ = std::current_exception();
  }
}

std::exception_ptr Projection::remove(const ChangeLog& log) {
  remove_entities(log.removed);
  return std::exchange(thrown_, {});
}

std::exception_ptr Projection::apply(const WireState& state, const ChangeLog& log) {
  held_ = 0;
  // Columns come first. They have the values of their moment, and all else those of the tick's end.
  for (const ChangeLog::Column& column : log.columns) {
    write_column(log, column, state.schema().types()[column.part.type].lanes.size());
  }
  for (const EntityId id : log.created) {
    if (id != EntityId::global()) Access::create(registry_, id, state.uid(id));
  }
  // Removals come first, since `is_a` refuses a second parent and a cycle, even a passing one.
  for (const auto& [id, part, present] : log.changes) {
    if (!present) remove_part(id, part);
  }
  for (const EntityId id : log.created) {
    for (const auto& [part, value] : state.parts(id)) set_part(id, part, value);
  }
  for (const auto& [id, part, present] : log.changes) {
    if (const auto value = present ? state.value(id, part) : std::nullopt)
      set_part(id, part, *value);
  }
  guarded([&] { Access::run_deferred_hooks(registry_); });
  return std::exchange(thrown_, {});
}

std::exception_ptr Projection::clear() {
  std::vector<ChangeLog::Removed> all;
  for (const EntityId id : Access::entities(registry_)) all.push_back({id, true});
  remove_entities(all);
  guarded([&] { Access::run_deferred_hooks(registry_); });
  return std::exchange(thrown_, {});
}

// Leaves hooks deferred.
void Projection::remove_entities(std::span<const ChangeLog::Removed> removed) {
  for (const ChangeLog::Removed& gone : removed) {
    if (gone.id == EntityId::global()) continue;
    const Removal why = gone.destroyed ? Removal::destroyed : Removal::out_of_view;
    guarded([&] { Access::announce_removal(registry_, gone.id, why); });
  }
  Access::defer_hooks(registry_);
  for (const ChangeLog::Removed& gone : removed) {
    gone.id == EntityId::global() ? strip_global() : Access::erase(registry_, gone.id);
  }
}

void Projection::strip_global() {
  const Entity global = registry_.global();
  std::vector<Pool*> pools;
  Access::pools_of(registry_, global, pools);
  for (Pool* pool : pools) Access::remove(registry_, global, *pool);
  for (const Key& tag : global.tags()) global.remove_tag(tag);
  for (const auto& [tag, target] : global.relations()) global.remove_relation(tag, target);
  while (Access::has_edges(registry_, global)) {
    const auto links = Access::links(registry_, global);
    if (links.empty()) break;
    const ComponentType type = links.back().type;
    Access::remove_link(registry_, global, type, Key(links.back().name), links.back().target);
  }
}

Pool& Projection::pool_of(const Reading& reading, const Key& name) {
  return name.empty() ? *reading.unnamed_pool : Access::pool(registry_, *reading.type->type, name);
}

// A tick can change one component any number of times.
void Projection::hold(std::size_t bytes) {
  constexpr std::size_t notice = 128;
  held_ += notice + bytes;
  meter_.limit().require(held_ <= meter_.limit().bytes(), "what one tick has for the hooks");
}

void Projection::set_part(EntityId id, const Part& part, std::string_view value) {
  if (part.kind() == Part::Kind::tag) {
    registry_.get(id).add_tag(part.key);
    meter_.note_edge();
  } else if (part.kind() == Part::Kind::relation) {
    registry_.get(id).add_relation(part.key, part.target);
    meter_.note_edge();
  } else if (Reading* known = reading(part.type)) {
    void* object = known->scratch.get();
    const std::size_t owned = known->decoder.decode(value, object);
    if (part.target) {
      meter_.set_link(id, *known->type->type, part.key, part.target, object, owned);
    } else {
      Pool& pool = pool_of(*known, part.key);
      if (Access::has_hooks(pool)) hold(pool.type().size + owned);
      meter_.set(id, pool, object, owned);
    }
  }
}

void Projection::remove_part(EntityId id, const Part& part) {
  if (part.target && !registry_.find(part.target)) return;
  if (part.kind() == Part::Kind::tag) {
    registry_.get(id).remove_tag(part.key);
  } else if (part.kind() == Part::Kind::relation) {
    registry_.get(id).remove_relation(part.key, part.target);
  } else if (const Reading* known = reading(part.type)) {
    if (part.target) {
      Access::remove_link(registry_, id, *known->type->type, part.key, part.target);
    } else {
      Access::remove(registry_, id, pool_of(*known, part.key));
    }
  }
}

void Projection::write_column(const ChangeLog& log, const ChangeLog::Column& column,
                              std::size_t lanes) {
  const Reading* known = reading(column.part.type);
  if (known == nullptr) return;
  Pool& pool = pool_of(*known, column.part.key);
  const EntityId* ids = log.column_ids.data() + column.first;
  const std::int64_t* values = log.column_lanes.data() + column.first_lane;
  objects_.resize(column.count);
  bool missing = false;
  for (std::size_t i = 0; i < column.count; ++i) {
    objects_[i] = pool.find(ids[i].index());
    missing |= objects_[i] == nullptr;
    fetch_early(objects_[i]);
  }
  if (!missing && !Access::has_hooks(pool)) {
    for (std::size_t i = 0; i < column.count && pool.marks().wanted(); ++i) {
      pool.mark(ids[i].index());
    }
    return known->decoder.write_lanes(values, column.count, objects_.data());
  }

  for (std::size_t i = 0; i < column.count; ++i) {
    // Its component came or went in this same tick.
    if (objects_[i] == nullptr || !registry_.find(ids[i])) continue;
    hold(pool.type().size + owned_bytes(*known->type->info, objects_[i]));
    ErasedObject changed(*known->type->type, objects_[i]);
    void* object = changed.get();
    known->decoder.write_lanes(values + i * lanes, 1, &object);
    Access::set(registry_, ids[i], pool, object);
  }
}

}  // namespace tickwire::detail
