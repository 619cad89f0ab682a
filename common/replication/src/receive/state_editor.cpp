#include "replication/receive/state_editor.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

// At most what an entity and a part take in a mirror, besides keys, values and slots.
constexpr std::size_t entity_bytes = 256;
constexpr std::size_t part_bytes = 768;

Key uid_at(const Group& group, Slot slot) {
  const Group::Extras* extras = group.extras(slot);
  return extras != nullptr ? extras->uid : Key();
}

}  // namespace

void refuse_entity(EntityId id, const Group& group, const char* problem) {
  throw Error("entity " + std::to_string(id.value()) + " in group " + std::to_string(group.id()) +
              " " + problem);
}

StateEditor::StateEditor(WireSchema schema, MemoryLimit limit)
    : state_(std::move(schema), limit),
      meter_(limit, "the mirror"),
      limbo_{Group(0, state_.schema()), Group(1, state_.schema())} {
  log_.part_bits.resize(state_.schema().types().size() + 1);
}

void StateEditor::begin_tick(std::uint64_t tick, bool snapshot, bool complete) {
  log_.clear();
  log_.tick = tick;
  log_.snapshot = snapshot;
  log_.complete = complete;
  while (snapshot && !state_.groups_.empty()) drop_group(state_.groups_.begin()->first);
}

void StateEditor::drop_group(GroupId id) {
  if (auto node = state_.groups_.extract(id)) retired_.push_back(std::move(node));
}

Group& StateEditor::group(GroupId id) {
  Group& group = state_.groups_.try_emplace(id, id, state_.schema()).first->second;
  named_.push_back(id);
  charge(tree_node_bytes + sizeof(Group));
  return group;
}

Slot StateEditor::slot_of(const Group& group, EntityId id, const char* does) const {
  const auto [found, slot] = state_.locate(id, layer_of(group.id()));
  if (found != &group) {
    refuse_entity(id, group,
                  (std::string(does) + ", but the mirror does not have it there").c_str());
  }
  return slot;
}

void StateEditor::touch(EntityId id, const Group& group, bool destroyed) {
  if (!log_.snapshot) log_.touched.push_back({id, group.id(), destroyed});
}

void StateEditor::destroy(Group& group, Slot slot) {
  forget({&group, slot}, true);
  group.leave(slot);
}

void StateEditor::depart(Group& group, EntityId id) {
  const auto found = state_.locations(group).find(id);
  if (found == state_.locations(group).end()) {
    refuse_entity(id, group, "departs, but the mirror does not have it");
  }
  // An earlier section has already taken it into its new group.
  if (found->second.group != &group) return;
  Group& limbo = limbo_[static_cast<int>(layer_of(group.id()))];
  const auto to = static_cast<Slot>(limbo.ids().size());
  limbo.enter_copy(to, group, found->second.slot, true);
  group.leave(found->second.slot);
  found->second = {&limbo, to};
  charge(entity_bytes + limbo.take_growth());
}

void StateEditor::require_free(const Group& group, Slot slot, EntityId id) const {
  if (!id || id.index() >= max_mirrored_entities || id.generation() > EntityId::max_generation) {
    refuse_entity(id, group, "has an id that is out of range");
  }
  if (slot >= max_mirrored_entities || (slot < group.ids().size() && group.ids()[slot])) {
    refuse_entity(id, group, "enters a slot that is not free");
  }
  if (std::max(id.index(), slot) >= meter_.limit().indices()) {
    meter_.limit().refuse("the index or slot of entity " + std::to_string(id.value()));
  }
}

void StateEditor::move(Group& group, Slot slot, EntityId id) {
  require_free(group, slot, id);
  const auto found = state_.locations(group).find(id);
  if (found == state_.locations(group).end() || found->second.group == &group) {
    refuse_entity(id, group, "moves in, but the mirror does not have it elsewhere");
  }
  const Location from = std::exchange(found->second, {&group, slot});
  group.enter_copy(slot, *from.group, from.slot, true);
  from.group->leave(from.slot);
  touch(id, group);
  charge(entity_bytes + 8 * group.weight_of(slot) + group.take_growth());
}

void StateEditor::begin_entering(Group& group, Slot slot, EntityId id, Key uid) {
  require_free(group, slot, id);
  const std::size_t uid_bytes = key_footprint(uid);
  group.enter(slot, id, std::move(uid));
  charge(entity_bytes + uid_bytes + group.take_growth());
}

void StateEditor::end_entering(Group& group, Slot slot) {
  const EntityId id = group.ids()[slot];
  touch(id, group);
  const auto [found, is_new] = state_.locations(group).try_emplace(id, Location{&group, slot});
  if (!is_new) {
    const Location before = std::exchange(found->second, {&group, slot});
    if (uid_at(group, slot) != uid_at(*before.group, before.slot)) {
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

void StateEditor::note_stored(Group& group, const Part& part, std::size_t bytes) {
  const std::size_t lanes =
      part.kind() == Part::Kind::component ? state_.schema().types()[part.type].lanes.size() : 0;
  // Vectors double, and a key is copied to the log and to the index of relations.
  charge(part_bytes + 4 * lanes * sizeof(std::int64_t) + 2 * bytes +
         (part.key.empty() ? 0 : 4 * key_footprint(part.key)) + group.take_growth());
}

void StateEditor::note_change(const Group& group, Slot slot, const Part& part, bool before,
                              bool after) {
  touch(group.ids()[slot], group);
  log_part(group.ids()[slot], part, before, after);
}

void StateEditor::note_bits(const Part& part, std::size_t bits) {
  log_.part_bits[std::min<std::size_t>(part.type, log_.part_bits.size() - 1)] += bits;
}

void StateEditor::apply_columns(Group& group, BitReader& in, Turns turns) {
  columns_.read(in, turns, group,
                [this, &group](const Table& table, auto slots, auto rows, std::size_t bits) {
                  if (logs_columns_) log_block(group, table, slots, rows);
                  note_bits(table.part(), bits);
                });
}

void StateEditor::check(const Group& group, std::uint32_t checksum) {
  if (checksum == group.checksum() || log_.desync) return;
  log_.desync = "the checksum of group " + std::to_string(group.id()) + " differs at tick " +
                std::to_string(log_.tick);
}

std::size_t StateEditor::footprint() const {
  std::size_t bytes = log_.footprint() + named_.capacity() * sizeof(GroupId);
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

void StateEditor::log_block(const Group& group, const Table& table, std::span<const Slot> slots,
                            std::span<std::int64_t* const> rows) {
  const std::size_t lanes = table.lanes();
  const ChangeLog::Column& column = log_.columns.emplace_back(ChangeLog::Column{
      table.part(), group.id(), log_.column_ids.size(), slots.size(), log_.column_lanes.size()});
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

void StateEditor::log_difference(EntityId id, const std::vector<PartValue>& before,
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

void StateEditor::log_part(EntityId id, const Part& part, bool before, bool after) {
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

void StateEditor::forget(Location location, bool destroyed) {
  const EntityId id = location.group->ids()[location.slot];
  state_.locations(*location.group).erase(id);
  touch(id, *location.group, destroyed);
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

void StateEditor::end_tick() {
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
  for (const GroupId id : named_) {
    const auto group = state_.groups_.find(id);
    if (group == state_.groups_.end()) continue;
    group->second.prune();
    if (group->second.size() == 0) state_.groups_.erase(group);
  }
  named_.clear();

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
void StateEditor::log_relations() {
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
