#include "columns/newest_lanes.hpp"

#include <array>
#include <bit>

namespace tickwire::detail {
namespace {

LaneRows rows_from(const Table& table, Slot slot) {
  return {table.row(slot), 2 * table.lanes(), LaneForm::wire};
}

// The rows of a page lie side by side.
void visit_pages(const Group& group, const Table& table, const LaneSource::Visit& visit) {
  std::array<EntityId, Table::page_slots> ids;
  for (Slot slot = table.first_from(0); slot != Table::no_slot;) {
    const Slot page = slot - slot % Table::page_slots;
    std::size_t count = 0;
    for (std::uint64_t left = table.rows_around(slot); left != 0; left &= left - 1) {
      ids[count++] = group.ids()[page + static_cast<Slot>(std::countr_zero(left))];
    }
    visit({ids.data(), count}, rows_from(table, slot));
    slot = table.first_from(page + Table::page_slots);
  }
}

/// Calls `whole(group, table)` for each table of entities. An owner-only row shows only while its
/// entity is here, so it calls `single(id, rows)` for each of those.
template <class Whole, class Single>
void each_table(const WireState& state, const Part& part, const Whole& whole,
                const Single& single) {
  for (const Group* group : state.groups()) {
    const Table* table = group->find_table(part);
    if (table == nullptr) continue;
    if (layer_of(group->id()) == Layer::main) {
      whole(*group, *table);
      continue;
    }
    for (Slot slot = 0; (slot = table->first_from(slot)) != Table::no_slot; ++slot) {
      const EntityId id = group->ids()[slot];
      if (state.contains(id)) single(id, rows_from(*table, slot));
    }
  }
}

}  // namespace

std::size_t NewestLanes::size() const {
  std::size_t count = 0;
  each_table(
      standpoint_.state(), part_, [&](const Group&, const Table& table) { count += table.size(); },
      [&](EntityId, const LaneRows&) { ++count; });
  return count;
}

bool NewestLanes::contains(EntityId id) const {
  const WireState& state = standpoint_.state();
  return state.contains(id) && state.has(id, part_);
}

void NewestLanes::each_block(const Visit& visit) {
  each_table(
      standpoint_.state(), part_,
      [&](const Group& group, const Table& table) { visit_pages(group, table, visit); },
      [&](EntityId id, const LaneRows& rows) { visit({&id, 1}, rows); });
}

LaneRows NewestLanes::row(EntityId id) {
  for (const Layer layer : {Layer::main, Layer::owner}) {
    const auto [group, slot] = standpoint_.state().locate(id, layer);
    const Table* table = group != nullptr ? group->find_table(part_) : nullptr;
    if (table != nullptr && table->contains(slot)) return rows_from(*table, slot);
  }
  throw Error("entity " + std::to_string(id.value()) + " lacks the component");
}

}  // namespace tickwire::detail
