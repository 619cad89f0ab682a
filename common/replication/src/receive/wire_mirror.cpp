#include "replication/receive/wire_mirror.hpp"

#include <algorithm>

#include "replication/send/tick_writer.hpp"
#include "schema/wire/key_codec.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {
namespace {

// At most what an entity and a part take in a mirror, besides keys, values and slots.
constexpr std::size_t entity_bytes = 256;
constexpr std::size_t part_bytes = 768;

[[noreturn]] void refuse_entity(EntityId id, const Group& group, const char* problem) {
  throw Error("entity " + std::to_string(id.value()) + " in group " + std::to_string(group.id()) +
              " " + problem);
}

}  // namespace

bool WireMirror::receive(const TickPiece& piece) {
  if (piece.more()) {
    piece_bytes_ += piece.weight();
    meter_.limit().require(piece_bytes_ <= meter_.limit().tick_bytes(), "a tick");
    pieces_.emplace_back(piece.fields());
    return false;
  }
  const bool whole = pieces_.empty();
  for (std::string& bytes : pieces_)
    apply_piece(std::exchange(bytes, {}), &bytes == pieces_.data());
  abandon_tick();
  apply_piece(piece.fields(), whole);
  if (log_.snapshot || !whole) parser_.free_memory();
  end_tick();
  return true;
}

void WireMirror::receive_snapshot(std::span<const Group* const> groups, std::uint64_t tick,
                                  bool complete) {
  encode_snapshot(groups, {tick, complete}, {},
                  [this](const std::string& frame) { receive(TickPiece::of_whole_frame(frame)); });
}

void WireMirror::begin_tick(const v1::Tick& first) {
  if (!first.has_snapshot() && (!started_ || first.tick() != log_.tick + 1)) {
    throw Error("the delta of tick " + std::to_string(first.tick()) + " does not follow " +
                (started_ ? "tick " + std::to_string(log_.tick) : "a snapshot"));
  }
  log_.clear();
  log_.tick = first.tick();
  log_.snapshot = first.has_snapshot();
  log_.complete = first.snapshot().complete();
  started_ = true;
  if (limbo_.empty()) limbo_ = {Group(0, state_.schema()), Group(1, state_.schema())};
  while (log_.snapshot && !state_.groups_.empty()) set_aside(state_.groups_.begin());
  for (const GroupId id : first.dropped()) {
    const auto group = state_.groups_.find(id);
    if (group != state_.groups_.end()) set_aside(group);
  }
}

void WireMirror::set_aside(std::map<GroupId, Group>::iterator group) {
  retired_.push_back(state_.groups_.extract(group));
}

void WireMirror::apply_piece(std::string_view fields, bool first) {
  const v1::Tick& piece = parser_.parse(fields);
  if (first) begin_tick(piece);
  for (const v1::Section& section : piece.sections()) apply_section(section);
  read_tick_extras(piece, state_.schema(), log_);
}

void WireMirror::apply_section(const v1::Section& section) {
  const GroupId id = section.group();
  Group& group = state_.groups_.try_emplace(id, id, state_.schema()).first->second;
  touched_.push_back(id);
  charge(tree_node_bytes + sizeof(Group));
  for (const std::uint64_t gone : section.destroyed()) destroy(group, EntityId(gone));
  for (const std::uint64_t gone : section.departed()) depart(group, EntityId(gone));
  for (const v1::Entity& entity : section.entered()) enter(group, entity);
  for (const v1::Entity& entity : section.changed()) change(group, entity);
  if (!section.packed().empty()) {
    group.prune();
    columns_.read(section.packed(), group.tables(),
                  [this, &group](const Table& table, auto slots, auto rows) {
                    log_block(group, table, slots, rows);
                  });
  }
  if (section.has_checksum() && section.checksum() != group.checksum() && !log_.desync) {
    log_.desync = "the checksum of group " + std::to_string(id) + " differs at tick " +
                  std::to_string(log_.tick);
  }
}

void WireMirror::destroy(Group& group, EntityId id) {
  const auto found = state_.locations(group).find(id);
  if (found == state_.locations(group).end() || found->second.group != &group) {
    refuse_entity(id, group, "is destroyed, but the mirror does not have it there");
  }
  const Location location = found->second;
  forget(location, true);
  group.leave(location.slot);
}

void WireMirror::depart(Group& group, EntityId id) {
  const auto found = state_.locations(group).find(id);
  if (found == state_.locations(group).end()) {
    refuse_entity(id, group, "departs, but the mirror does not have it");
  }
  // An earlier section has already taken it into its new group.
  if (found->second.group != &group) return;
  const Slot from = found->second.slot;
  Group& limbo = limbo_[static_cast<int>(layer_of(group.id()))];
  const auto to = static_cast<Slot>(limbo.ids().size());
  const Group::Extras* extras = group.extras(from);
  limbo.enter(to, id, extras != nullptr ? extras->uid : Key());
  for (const Table& table : group.tables()) {
    if (table.contains(from)) limbo.set_row(to, table.part(), table.row(from), table.rest(from));
  }
  if (extras != nullptr) {
    for (const auto& [part, value] : extras->parts) limbo.set(to, part, value);
  }
  group.leave(from);
  found->second = {&limbo, to};
  charge(entity_bytes + limbo.take_growth());
}

void WireMirror::enter(Group& group, const v1::Entity& entity) {
  const EntityId id(entity.id());
  const Slot slot = entity.slot();
  if (!id || id.index() >= max_mirrored_entities || id.generation() > EntityId::max_generation) {
    refuse_entity(id, group, "has an id that is out of range");
  }
  if (slot >= max_mirrored_entities || (slot < group.ids().size() && group.ids()[slot])) {
    refuse_entity(id, group, "enters a slot that is not free");
  }
  if (std::max(id.index(), slot) >= meter_.limit().indices()) {
    meter_.limit().refuse("the index or slot of entity " + std::to_string(id.value()));
  }
  const Key uid = entity.has_uid() ? key_from_proto(entity.uid()) : Key();
  group.enter(slot, id, uid);
  charge(entity_bytes + key_footprint(uid) + group.take_growth());
  for (const v1::Part& proto : entity.parts()) {
    const Part part = part_from_proto(proto, state_.schema());
    group.set(slot, part, proto.value());
    charge_part(group, part, proto.value().size());
    if (proto.steps().empty()) continue;
    Table* table = group.find_table(part);
    if (table == nullptr || static_cast<std::size_t>(proto.steps_size()) > table->lanes()) {
      refuse_entity(id, group, "has more steps than lanes");
    }
    std::ranges::copy(proto.steps(), table->edit(slot) + table->lanes());
  }

  const auto [found, is_new] = state_.locations(group).try_emplace(id, Location{&group, slot});
  if (!is_new) {
    const Location before = std::exchange(found->second, {&group, slot});
    const Group::Extras* extras = before.group->extras(before.slot);
    if (uid != (extras != nullptr ? extras->uid : Key())) {
      refuse_entity(id, group, "has a different uid than before");
    }
    log_difference(id, before.group->parts(before.slot), group.parts(slot));
    before.group->leave(before.slot);
  } else if (layer_of(group.id()) == Layer::owner) {
    log_difference(id, {}, group.parts(slot));
  } else {
    log_.created.push_back(id);
    if (const Group::Extras* extras = group.extras(slot)) {
      for (const auto& [part, value] : extras->parts) {
        if (part.target) log_part(id, part, false, true);
      }
    }
  }
}

void WireMirror::change(Group& group, const v1::Entity& entity) {
  const EntityId id(entity.id());
  const auto found = state_.locations(group).find(id);
  if (found == state_.locations(group).end() || found->second.group != &group) {
    refuse_entity(id, group, "changes, but the mirror does not have it there");
  }
  const Slot slot = found->second.slot;
  for (const v1::Part& proto : entity.removed()) {
    const Part part = part_from_proto(proto, state_.schema());
    if (group.remove(slot, part)) log_part(id, part, true, false);
  }
  for (const v1::Part& proto : entity.parts()) {
    const Part part = part_from_proto(proto, state_.schema());
    const bool before = part.target && group.has(slot, part);
    if (group.set(slot, part, proto.value())) log_part(id, part, before, true);
    charge_part(group, part, proto.value().size());
  }
}

void WireMirror::charge_part(Group& group, const Part& part, std::size_t value_bytes) {
  const std::size_t lanes =
      part.kind() == Part::Kind::component ? state_.schema().types()[part.type].lanes.size() : 0;
  // Vectors double, and a key is copied to the log and to the index of relations.
  charge(part_bytes + 4 * lanes * sizeof(std::int64_t) + 2 * value_bytes +
         (part.key.empty() ? 0 : 4 * key_footprint(part.key)) + group.take_growth());
}

std::size_t WireMirror::footprint() const {
  std::size_t bytes = log_.footprint() + touched_.capacity() * sizeof(GroupId);
  for (const auto& locations : state_.locations_) {
    bytes += locations.bucket_count() * (sizeof(EntityId) + sizeof(Location));
  }
  for (const auto& [id, group] : state_.groups_) bytes += tree_node_bytes + group.footprint();
  for (const auto& node : retired_) bytes += tree_node_bytes + node.mapped().footprint();
  for (const Group& limbo : limbo_) bytes += limbo.footprint();
  const auto add = [&](const PartOf& origin) {
    bytes += tree_node_bytes + sizeof origin + key_footprint(origin.second.key);
  };
  for (const auto& [target, origins] : incoming_) {
    bytes += tree_node_bytes + sizeof(decltype(origins));
    for (const PartOf& origin : origins) add(origin);
  }
  for (const auto& [origin, had] : changed_relations_) add(origin);
  return bytes;
}

void WireMirror::log_block(const Group& group, const Table& table, std::span<const Slot> slots,
                           std::span<std::int64_t* const> rows) {
  const std::size_t lanes = table.lanes();
  const ChangeLog::Column& column = log_.columns.emplace_back(
      ChangeLog::Column{table.part(), group.id(), log_.column_ids.size(), slots.size(),
                        log_.column_lanes.size(), columns_.block_bits()});
  const std::size_t reserved = log_.column_ids.capacity() + log_.column_lanes.capacity();
  log_.column_ids.resize(column.first + slots.size());
  log_.column_lanes.resize(column.first_lane + slots.size() * lanes);
  charge(2 * sizeof column + key_footprint(column.part.key) +
         (log_.column_ids.capacity() + log_.column_lanes.capacity() - reserved) * sizeof(EntityId));
  EntityId* ids = log_.column_ids.data() + column.first;
  for (const Slot slot : slots) *ids++ = group.ids()[slot];
  with_lane_count(lanes, [&](auto count) {
    std::int64_t* values = log_.column_lanes.data() + column.first_lane;
    for (const std::int64_t* row : rows) {
      for (std::size_t lane = 0; lane < count; ++lane) *values++ = row[lane];
    }
  });
}

void WireMirror::log_difference(EntityId id, const std::vector<PartValue>& before,
                                const std::vector<PartValue>& after) {
  auto old = before.begin();
  for (const PartValue& now : after) {
    for (; old != before.end() && old->part < now.part; ++old) log_part(id, old->part, true, false);
    const bool had = old != before.end() && old->part == now.part;
    if (!had || old->value != now.value) log_part(id, now.part, had, true);
    if (had) ++old;
  }
  for (; old != before.end(); ++old) log_part(id, old->part, true, false);
}

void WireMirror::log_part(EntityId id, const Part& part, bool before, bool after) {
  if (!part.target) {
    log_.changes.push_back({id, part, after});
    return;
  }
  changed_relations_.try_emplace({id, part}, before);
  auto& origins = incoming_[part.target];
  if (after) {
    origins.emplace(id, part);
  } else {
    origins.erase({id, part});
    if (origins.empty()) incoming_.erase(part.target);
  }
}

void WireMirror::forget(Location location, bool destroyed) {
  const EntityId id = location.group->ids()[location.slot];
  state_.locations(*location.group).erase(id);
  if (layer_of(location.group->id()) == Layer::owner) {
    log_difference(id, location.group->parts(location.slot), {});
    return;
  }
  log_.removed.push_back({id, destroyed});
  if (const Group::Extras* extras = location.group->extras(location.slot)) {
    for (const auto& [part, value] : extras->parts) {
      if (part.target) log_part(id, part, true, false);
    }
  }
}

void WireMirror::end_tick() {
  const auto forget_all = [&](Group& group) {
    for (Slot slot = 0; slot < group.ids().size(); ++slot) {
      if (group.ids()[slot]) forget({&group, slot}, log_.complete);
    }
  };
  for (auto& node : retired_) forget_all(node.mapped());
  retired_.clear();
  for (Group& limbo : limbo_) {
    if (limbo.ids().empty()) continue;
    forget_all(limbo);
    limbo = Group(limbo.id(), state_.schema());
  }
  for (const GroupId id : touched_) {
    const auto group = state_.groups_.find(id);
    if (group == state_.groups_.end()) continue;
    group->second.prune();
    if (group->second.size() == 0) state_.groups_.erase(group);
  }
  touched_.clear();

  std::ranges::sort(log_.created);
  std::ranges::sort(log_.removed, {}, &ChangeLog::Removed::id);
  for (const auto& [id, destroyed] : log_.removed) {
    if (state_.contains(id) || std::ranges::binary_search(log_.created, id)) {
      throw Error("entity " + std::to_string(id.value()) + " both comes and goes in one tick");
    }
  }
  log_relations();
  std::erase_if(log_.changes, [&](const ChangeLog::Change& change) {
    return !state_.contains(change.id) || std::ranges::binary_search(log_.created, change.id);
  });
}

// A part with a target shows while both ends are here, so it also comes and goes with its target.
void WireMirror::log_relations() {
  if (incoming_.empty() && changed_relations_.empty()) return;
  const auto note_origins = [&](EntityId target) {
    const auto origins = incoming_.find(target);
    if (origins == incoming_.end() || target == EntityId::global()) return;
    for (const PartOf& origin : origins->second) changed_relations_.try_emplace(origin, true);
  };
  for (const EntityId id : log_.created) note_origins(id);
  for (const auto& removed : log_.removed) note_origins(removed.id);

  for (const auto& [origin, had] : changed_relations_) {
    const EntityId target = origin.second.target;
    const bool target_is_here = state_.shows(target);
    const bool target_was_here =
        target_is_here
            ? target == EntityId::global() || !std::ranges::binary_search(log_.created, target)
            : std::ranges::binary_search(log_.removed, target, {}, &ChangeLog::Removed::id);
    const auto origins = incoming_.find(target);
    const bool shows =
        target_is_here && origins != incoming_.end() && origins->second.contains(origin);
    if (shows || (had && target_was_here)) {
      log_.changes.push_back({origin.first, origin.second, shows});
    }
  }
  changed_relations_.clear();
}

}  // namespace tickwire::detail
