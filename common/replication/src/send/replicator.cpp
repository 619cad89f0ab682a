#include "replication/send/replicator.hpp"

#include <algorithm>

#include "replication/state/sampling.hpp"

namespace tickwire::detail {

Replicator::Replicator(Registry& registry, const LocalSchema& schema,
                       const ReplicatorOptions& options)
    : registry_(registry),
      routes_(registry, schema),
      placement_(registry, routes_, options.rules),
      departures_(schema.wire()),
      channels_(schema.wire(), departures_),
      encoder_(schema.wire()),
      workers_(options.shares_adapters || !schema.has_adapters() ? &Access::workers(registry)
                                                                 : nullptr),
      checksum_interval_(std::max(options.checksum_interval, 1U)),
      first_tick_(options.tick),
      resting_(schema.wire().types().size()),
      unsettled_(Access::entities(registry)) {
  for (TypeNumber type = 0; type < resting_.size(); ++type) {
    const std::uint64_t period =
        sampling_period(schema.wire().types()[type].rate, options.tick_rate);
    if (period > 1) periods_.emplace_back(type, period);
  }
  Access::track(registry);
  update({});
  unsettled_.shrink_to_fit();
  hooks_ = {registry.on_create([this](Entity entity) { unsettled_.push_back(entity.id()); }),
            registry.on_remove([this](Entity entity) { dead_.push_back(entity.id()); })};
}

Replicator::~Replicator() {
  for (Hook& hook : hooks_) hook.remove();
  Access::track(registry_, false);
}

void Replicator::update(Demand demand) {
  ++updates_;
  for (const auto& [type, period] : periods_) resting_[type] = !demand.last && tick() % period != 0;
  channels_.begin_tick();
  departures_.begin_tick(demand.clients[Format::compact] || demand.whole[Format::compact]);
  const Changes changes = Access::take_changes(registry_);
  for (const EntityId id : dead_) {
    leave(id, Layer::main, true);
    leave(id, Layer::owner, true);
  }
  dead_.clear();

  unsettled_.insert(unsettled_.begin(), EntityId::global());
  placement_.find_movers(changes, cells_, unsettled_);
  find_new_owner_parts(changes);
  // The lowest index takes the lowest slot, so that a scan by slot reads the registry in order.
  std::ranges::sort(unsettled_, {}, [](EntityId id) { return id.index(); });
  EntityId last;
  for (const EntityId id : unsettled_) {
    if (registry_.find(id) && std::exchange(last, id) != id) settle(id);
  }
  unsettled_.clear();

  for (const PoolChanges& change : changes.pools) {
    if (const Routes::Route* route = routes_.of(*change.pool)) update_pool(change, *route);
  }
  update_edges(changes);

  Formats of_public = demand.clients;
  for (const Format format : all_formats) of_public[format] |= demand.whole[format];
  for (Channel* channel : channels_.active()) {
    const bool is_public = channel->key.is_public();
    add_to_encoder(*channel, is_public ? of_public : demand.whole, is_public);
  }
  encoder_.encode(rows_, workers_);
}

void Replicator::encode_excerpts(std::span<Channel* const> channels, const RowSource& source,
                                 const std::function<Formats(const Channel&)>& formats_of) {
  for (Channel* channel : channels) add_to_encoder(*channel, formats_of(*channel), true);
  encoder_.encode(source, &Access::workers(registry_));
}

void Replicator::add_to_encoder(Channel& channel, Formats formats, bool for_clients) {
  encoder_.add(channel, {formats, channel.checksum_due(updates_, checksum_interval_), !for_clients,
                         for_clients ? &resting_ : nullptr});
}

std::pair<const Channel*, Slot> Replicator::locate(EntityId id, Layer layer) const {
  const Location location = location_of(layer, id);
  return {location ? &channels_[location.group] : nullptr, location.slot};
}

GroupKey Replicator::key_of(EntityId id, const std::optional<Exposure>& exposure) const {
  if (exposure) return placement_.main_key(id, *exposure, cell_of(exposure->anchor));
  const Location location = location_of(Layer::main, id);
  return location ? channels_[location.group].key : GroupKey();
}

Cell Replicator::cell_of(EntityId id) const {
  const Location location = location_of(Layer::main, id);
  return location ? channels_[location.group].key.cell : Cell();
}

Replicator::Location Replicator::location_at(Layer layer, std::uint32_t index) const {
  if (layer == Layer::main)
    return index < main_locations_.size() ? main_locations_[index] : Location();
  const auto found = owner_locations_.find(index);
  return found == owner_locations_.end() ? Location() : found->second;
}

Replicator::Location Replicator::location_of(Layer layer, EntityId id) const {
  const Location location = location_at(layer, id.index());
  return location && channels_[location.group].group.ids()[location.slot] == id ? location
                                                                                : Location();
}

// Calls `visit(part, object)` for all of an entity's parts in one layer.
template <class Visit>
void Replicator::visit_parts(EntityId id, Layer layer, const Visit& visit) {
  Access::pools_of(registry_, id, pools_);
  for (const Pool* pool : pools_) {
    const Routes::Route* route = routes_.of(*pool);
    if (route != nullptr && route->layer == layer) visit(route->part, pool->find(id.index()));
  }
  if (!Access::has_edges(registry_, id)) return;
  for (const LinkView& link : Access::links(registry_, id)) {
    const auto route = routes_.of_link(link.type, link.name, link.target);
    if (route && route->layer == layer) visit(route->part, link.value);
  }
  if (layer != Layer::main) return;
  const ConstEntity entity = registry_.get(id);
  for (Key& tag : entity.tags()) {
    if (!routes_.schema().server_only_tag(tag)) visit({Part::no_type, std::move(tag), {}}, nullptr);
  }
  for (auto& [tag, target] : entity.relations()) {
    if (routes_.schema().server_only_relation(tag)) continue;
    visit({Part::no_type, std::move(tag), target}, nullptr);
  }
}

bool Replicator::has_parts(EntityId id, Layer layer) {
  bool found = false;
  visit_parts(id, layer, [&](const Part&, const void*) { found = true; });
  return found;
}

void Replicator::settle(EntityId id) {
  // Clients know that the global entity exists, so it is sent only while it holds something.
  if (id == EntityId::global() && !has_parts(id, Layer::main) && !has_parts(id, Layer::owner)) {
    leave(id, Layer::main, true);
    leave(id, Layer::owner, true);
    return;
  }
  const Exposure exposure = placement_.exposure(id);
  const GroupKey key = key_of(id, exposure);
  move(id, Layer::main, key);
  if (placement_.grid()) {
    cells_.resize(main_locations_.size());
    cells_[id.index()] = !exposure.anchor || exposure.anchor == id ? key.cell : Placement::borrowed;
  }
  if (routes_.has_owner_only() && has_parts(id, Layer::owner)) {
    move(id, Layer::owner, placement_.owner_key(id, key.cell));
  } else {
    leave(id, Layer::owner, false);
  }
}

void Replicator::move(EntityId id, Layer layer, const GroupKey& key) {
  const Location old = location_of(layer, id);
  if (old && channels_[old.group].key == key) return;
  Channel& channel = channels_.open(key);
  const Location location{channel.group.id(), channels_.admit(channel)};
  enter(id, channel, location.slot);
  // The steps that a secret had would tell those who now see it what it was.
  if (old && channels_[old.group].key.is_public() == key.is_public()) {
    const Channel& from = channels_[old.group];
    const Resting none;
    channel.carry_over(location.slot, from.key.cell, {&from.group, old.slot},
                       key.is_public() ? resting_ : none);
  }
  leave(id, layer, false);
  if (layer == Layer::main) {
    if (id.index() >= main_locations_.size()) main_locations_.resize(id.index() + 1);
    main_locations_[id.index()] = location;
  } else {
    owner_locations_[id.index()] = location;
  }
}

void Replicator::enter(EntityId id, Channel& channel, Slot slot) {
  const Layer layer = channel.key.layer;
  channel.group.enter(slot, id, layer == Layer::main ? registry_.get(id).uid() : Key());
  visit_parts(id, layer, [&](const Part& part, const void* object) {
    read_part(part, object);
    part.kind() == Part::Kind::component ? channel.group.set_row(slot, part, lanes_.data(), bytes_)
                                         : channel.group.set(slot, part, bytes_);
  });
}

void Replicator::leave(EntityId id, Layer layer, bool destroyed) {
  const Location location = location_of(layer, id);
  if (!location) return;
  if (layer == Layer::main) {
    main_locations_[id.index()] = {};
  } else {
    owner_locations_.erase(id.index());
  }
  channels_.release(channels_[location.group], location.slot, destroyed);
}

void Replicator::read_part(const Part& part, const void* object) {
  bytes_.clear();
  if (part.kind() == Part::Kind::link) routes_.encoder(part.type).encode(object, bytes_);
  if (part.kind() != Part::Kind::component) return;
  routes_.encoder(part.type).read_lanes(&object, 1, lanes_.data());
  routes_.encoder(part.type).write_rest(object, bytes_);
}

void Replicator::update_part(EntityId id, const Routes::Route& route, bool present,
                             const void* object) {
  const Location location = location_of(route.layer, id);
  if (!location) return;
  Channel& channel = channels_[location.group];
  const Part& part = route.part;
  const bool is_component = part.kind() == Part::Kind::component;
  channels_.activate(channel);
  if (!present) return channel.remove(location.slot, part);
  if (is_component && channel.group.has(location.slot, part)) {
    return channel.group.find_table(part)->mark(location.slot);
  }
  read_part(part, object);
  is_component ? channel.add_component(location.slot, part, lanes_.data(), bytes_)
               : channel.set_extra(location.slot, part, bytes_);
}

void Replicator::update_pool(const PoolChanges& change, const Routes::Route& route) {
  for (const auto& ids : {change.removed, change.added}) {
    for (const EntityId id : ids) {
      const void* object = change.pool->find(id.index());
      update_part(id, route, object != nullptr, object);
    }
  }
  if (change.all_written && change.pool->size() > channels_.all().size()) {
    mark_tables(route);
  } else {
    mark_rows(change.all_written ? change.pool->entities() : change.written, route);
  }
}

void Replicator::mark_tables(const Routes::Route& route) {
  each_fetched(
      channels_.all(), [](const auto& channel) { fetch_early(channel.get(), sizeof(Group)); },
      [](const auto& channel) {
        if (channel) channel->group.tables().fetch();
      },
      [&](const auto& channel) {
        if (Table* table = channel ? channel->group.find_table(route.part) : nullptr) {
          table->mark_all();
          channels_.activate(*channel);
        }
      });
}

// In batches and in steps, so that the rows wait for memory together.
void Replicator::mark_rows(std::span<const std::uint32_t> indices, const Routes::Route& route) {
  constexpr std::size_t batch = 64;
  std::array<Location, batch> locations;
  std::array<Table*, batch> tables;
  for (std::size_t first = 0; first < indices.size(); first += batch) {
    const std::size_t count = std::min(batch, indices.size() - first);
    for (std::size_t i = 0; i < count && route.layer == Layer::main; ++i)
      fetch_early(&main_locations_[indices[first + i]]);
    for (std::size_t i = 0; i < count; ++i)
      locations[i] = location_at(route.layer, indices[first + i]);
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0 && locations[i].group == locations[i - 1].group) {
        tables[i] = tables[i - 1];
      } else {
        channels_.activate(channels_[locations[i].group]);
        tables[i] = channels_[locations[i].group].group.find_table(route.part);
      }
      tables[i]->fetch_page(locations[i].slot);
    }
    for (std::size_t i = 0; i < count; ++i) tables[i]->mark(locations[i].slot);
  }
}

void Replicator::update_edges(const Changes& changes) {
  const LocalSchema& schema = routes_.schema();
  for (const auto& [id, tag] : changes.tags) {
    const auto entity = registry_.find(id);
    if (!entity || schema.server_only_tag(tag)) continue;
    update_part(id, {{Part::no_type, tag, {}}, Layer::main}, entity->owns_tag(tag), nullptr);
  }
  for (const auto& [origin, tag, target] : changes.relations) {
    if (schema.server_only_relation(tag)) continue;
    update_part(origin, {{Part::no_type, tag, target}, Layer::main},
                Access::owns_relation(registry_, origin, tag, target), nullptr);
  }
  for (const auto& [origin, type, name, target] : changes.links) {
    const auto route = routes_.of_link(type, name, target);
    if (!route || !registry_.find(origin)) continue;
    const void* object =
        registry_.find(target) ? Access::find_link(registry_, origin, type, name, target) : nullptr;
    update_part(origin, *route, object != nullptr, object);
  }
}

// An entity is in the owner's layer only while it has something there.
void Replicator::find_new_owner_parts(const Changes& changes) {
  for (const PoolChanges& change : changes.pools) {
    const Routes::Route* route = routes_.of(*change.pool);
    if (route == nullptr || route->layer != Layer::owner) continue;
    unsettled_.insert(unsettled_.end(), change.added.begin(), change.added.end());
    unsettled_.insert(unsettled_.end(), change.removed.begin(), change.removed.end());
  }
  for (const auto& [origin, type, name, target] : changes.links) {
    const auto route = routes_.of_link(type, name, target);
    if (route && route->layer == Layer::owner) unsettled_.push_back(origin);
  }
}

}  // namespace tickwire::detail
