#include "replication/send/channel.hpp"

#include <algorithm>
#include <cstdlib>

#include "codec/column_format.hpp"

namespace tickwire::detail {
namespace {

// A burst, such as the first tick of a large world, should not hold on to its memory.
template <class Item>
void clear_list(std::vector<Item>& list) {
  list.clear();
  if (list.capacity() > 16384) list.shrink_to_fit();
}

}  // namespace

bool Channel::checksum_due(std::uint64_t tick, std::uint32_t interval) const {
  const std::uint64_t turn = static_cast<std::uint32_t>(key.cell.x) +
                             std::uint64_t{11} * static_cast<std::uint32_t>(key.cell.y);
  return (tick + turn) % interval == 0;
}

void Channel::add_component(Slot slot, const Part& part, const std::int64_t* lanes,
                            std::string_view rest) {
  changed.push_back({slot, part, {}});
  group.set_row(slot, part, lanes, rest);
}

void Channel::set_extra(Slot slot, const Part& part, std::string_view value) {
  std::optional<PartChange::Before> before;
  if (group.has(slot, part)) {
    if (group.kept_bytes(slot, part) == value) return;
    before = {{}, std::string(group.kept_bytes(slot, part))};
  }
  changed.push_back({slot, part, std::move(before)});
  group.set(slot, part, value);
}

void Channel::remove(Slot slot, const Part& part) {
  if (!group.has(slot, part)) return;
  changed.push_back({slot, part, {}});
  group.remove(slot, changed.back().part);
}

void Channel::match_parts(Slot slot, Source original, bool marks) {
  const Group& from = *original.group;
  std::vector<Part> gone;
  group.for_each_part(slot, [&](const Part& part) {
    if (!from.has(original.slot, part)) gone.push_back(part);
  });
  for (const Part& part : gone) remove(slot, part);
  from.for_each_part(original.slot, [&](const Part& part) {
    if (part.kind() != Part::Kind::component) {
      set_extra(slot, part, from.kept_bytes(original.slot, part));
    } else if (Table* own = group.find_table(part); own == nullptr || !own->contains(slot)) {
      const Table& table = *from.find_table(part);
      add_component(slot, part, table.row(original.slot), table.rest(original.slot));
    } else if (marks) {
      own->mark(slot);
    }
  });
}

void Channel::carry_over(Slot slot, Cell from_cell, Source from, const Resting& resting) {
  const auto apart = [](std::int64_t a, std::int64_t b) { return std::abs(a - b) > 1; };
  if (apart(key.cell.x, from_cell.x) || apart(key.cell.y, from_cell.y)) return;
  group.tables().each_at(slot, [&](Table& table) {
    const Table* old = from.group->find_table(table.part());
    if (old == nullptr || !old->contains(from.slot)) return;
    const std::size_t lanes = table.lanes();
    const std::int64_t* before = old->row(from.slot);
    if (is_resting(resting, table)) {
      table.set(slot, before, old->rest(from.slot));
      table.mark(slot);
    }
    std::int64_t* row = table.edit(slot);
    if (std::equal(row, row + lanes, before)) {
      std::copy_n(before + lanes, lanes, row + lanes);
    } else {
      std::transform(row, row + lanes, before, row + lanes, wrapping_subtract);
    }
  });
}

void Channel::begin_tick() {
  is_new = has_turnover = false;
  clear_list(destroyed);
  clear_list(destroyed_from);
  clear_list(departed);
  clear_list(entered);
  clear_list(changed);
  changed_rows.clear();
  changed_ids.clear();
  for (Sections& sections : delta.values) sections.clear();
  delta_turnovers = {};
  whole_turnovers = {};
  successions.clear();
}

}  // namespace tickwire::detail
