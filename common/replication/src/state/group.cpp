#include "replication/state/group.hpp"

#include <algorithm>
#include <array>

#include "state/checksum.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t extra_part_weight = 16;

}  // namespace

std::size_t Group::weight() const {
  std::size_t weight = size_ * 12 + extras_weight_;
  for (const Table& table : tables_) weight += table.weight();
  return weight;
}

std::size_t Group::weight_of(Slot slot) const {
  std::size_t weight = 0;
  tables_.each_at(
      slot, [&](const Table& table) { weight += 4 * table.lanes() + table.rest(slot).size(); });
  const Extras* found = extras(slot);
  if (found == nullptr) return weight;
  for (const auto& [part, value] : found->parts) weight += key_footprint(part.key) + value.size();
  return weight + key_footprint(found->uid);
}

std::size_t Group::weight_of(Slot slot, const Part& part) const {
  if (part.type == Part::no_type || !has(slot, part)) return 0;
  return 4 * schema_.types()[part.type].lanes.size() + kept_bytes(slot, part).size();
}

std::size_t Group::footprint() const {
  std::size_t bytes = sizeof(Group) + ids_.capacity() * sizeof(EntityId) + tables_.footprint() +
                      extras_.bucket_count() * sizeof(Extras);
  for (const auto& [slot, extras] : extras_) {
    bytes += key_footprint(extras.uid);
    for (const auto& [part, value] : extras.parts) {
      bytes += tree_node_bytes + sizeof(PartValue) + key_footprint(part.key) + value.capacity();
    }
  }
  return bytes;
}

std::vector<Slot> Group::occupied(Slot first, Slot count) const {
  std::vector<Slot> slots;
  for (Slot slot = first; slot < ids_.size() && slot - first < count; ++slot) {
    if (ids_[slot]) slots.push_back(slot);
  }
  return slots;
}

bool Group::has_marks() const {
  for (const Table& table : tables_) {
    if (table.has_marks()) return true;
  }
  return false;
}

void Group::enter(Slot slot, EntityId id, Key uid) {
  if (slot >= ids_.capacity()) growth_ += slot * sizeof(EntityId);
  if (slot >= ids_.size()) ids_.resize(std::size_t{slot} + 1);
  ids_[slot] = id;
  ++size_;
  hash_sum_ += entity_hash(id, uid);
  if (!uid.empty()) extras_[slot].uid = std::move(uid);
}

void Group::enter_copy(Slot slot, const Group& from, Slot from_slot, bool with_steps) {
  const Extras* found = from.extras(from_slot);
  enter(slot, from.ids_[from_slot], found != nullptr ? found->uid : Key());
  from.tables_.each_at(from_slot, [&](const Table& table) {
    const std::int64_t* row = table.row(from_slot);
    set_row(slot, table.part(), row, table.rest(from_slot));
    if (with_steps) std::copy_n(row, 2 * table.lanes(), find_table(table.part())->edit(slot));
  });
  if (found == nullptr) return;
  for (const auto& [part, value] : found->parts) set(slot, part, value);
}

void Group::leave(Slot slot) {
  tables_.erase_all(slot);
  Extras gone;
  if (const auto found = extras_.find(slot); found != extras_.end()) {
    gone = std::move(found->second);
    extras_.erase(found);
  }
  for (const auto& [part, value] : gone.parts) {
    hash_sum_ -= PartHasher(part)(ids_[slot], {}, value);
    extras_weight_ -= extra_part_weight + value.size();
  }
  hash_sum_ -= entity_hash(ids_[slot], gone.uid);
  ids_[slot] = {};
  --size_;
}

bool Group::set_row(Slot slot, const Part& part, const std::int64_t* lanes, std::string_view rest) {
  Table* table = tables_.find(part);
  if (table == nullptr) {
    const WireType& type = schema_.types()[part.type];
    table = &tables_.add(Table(part, type.lanes.size(), type.has_rest));
    growth_ += 3 * sizeof(Table) + 2 * key_footprint(part.key);
  } else if (table->contains(slot) && table->rest(slot) == rest &&
             std::equal(lanes, lanes + table->lanes(), table->row(slot))) {
    return false;
  }
  const std::size_t before = table->directory_bytes();
  tables_.set(*table, slot, lanes, rest);
  growth_ += table->directory_bytes() - before;
  return true;
}

bool Group::set(Slot slot, const Part& part, std::string_view value) {
  if (part.kind() == Part::Kind::component) {
    std::array<std::int64_t, max_lanes> lanes;
    std::string rest;
    schema_.split(part.type, value, lanes.data(), rest);
    return set_row(slot, part, lanes.data(), rest);
  }
  const auto [stored, added] = extras_[slot].parts.try_emplace(part);
  if (!added && stored->second == value) return false;
  PartHasher hash(part);
  if (!added) hash_sum_ -= hash(ids_[slot], {}, stored->second);
  hash_sum_ += hash(ids_[slot], {}, value);
  extras_weight_ += (added ? extra_part_weight : 0) + value.size() - stored->second.size();
  stored->second = value;
  return true;
}

bool Group::remove(Slot slot, const Part& part) {
  if (part.kind() == Part::Kind::component) {
    Table* table = find_table(part);
    return table != nullptr && tables_.erase(*table, slot);
  }
  if (!has(slot, part)) return false;
  Extras& extras = extras_.at(slot);
  const auto stored = extras.parts.extract(part);
  hash_sum_ -= PartHasher(part)(ids_[slot], {}, stored.mapped());
  extras_weight_ -= extra_part_weight + stored.mapped().size();
  if (extras.parts.empty() && extras.uid.empty()) extras_.erase(slot);
  return true;
}

bool Group::has(Slot slot, const Part& part) const {
  if (part.kind() == Part::Kind::component) {
    const Table* table = find_table(part);
    return table != nullptr && table->contains(slot);
  }
  const Extras* found = extras(slot);
  return found != nullptr && found->parts.contains(part);
}

std::string_view Group::kept_bytes(Slot slot, const Part& part) const {
  if (part.kind() == Part::Kind::component) return find_table(part)->rest(slot);
  return extras(slot)->parts.at(part);
}

void Group::append_value(Slot slot, const Part& part, std::string& out) const {
  if (part.kind() == Part::Kind::component) {
    append_value(slot, *find_table(part), out);
  } else {
    out += extras(slot)->parts.at(part);
  }
}

void Group::append_value(Slot slot, const Table& table, std::string& out) const {
  schema_.join(table.part().type, table.row(slot), table.rest(slot), out);
}

const Group::Extras* Group::extras(Slot slot) const {
  const auto found = extras_.find(slot);
  return found == extras_.end() ? nullptr : &found->second;
}

std::vector<PartValue> Group::parts(Slot slot) const {
  std::vector<PartValue> parts;
  tables_.each_at(slot, [&](const Table& table) {
    parts.push_back({table.part(), {}});
    append_value(slot, table, parts.back().value);
  });
  if (const Extras* found = extras(slot)) {
    for (const auto& [part, value] : found->parts) parts.push_back({part, value});
  }
  return parts;
}

std::uint32_t Group::checksum() const {
  std::uint64_t sum = hash_sum_;
  for (const Table& table : tables_) sum += table.checksum(ids_);
  return static_cast<std::uint32_t>(sum);
}

}  // namespace tickwire::detail
