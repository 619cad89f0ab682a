#include "codec/compact_writer.hpp"

#include <algorithm>
#include <tuple>

#include "codec/column_format.hpp"
#include "codec/numbers.hpp"
#include "codec/value_codec.hpp"

namespace tickwire::detail {
namespace {

// Parts with the same name go in one block.
std::strong_ordering compare_names(const Part& a, const Part& b) {
  if (a.kind() != b.kind()) return a.kind() <=> b.kind();
  return a.type != b.type ? a.type <=> b.type : a.key <=> b.key;
}

// Calls `write` with runs of `items` that are `alike`, and that fit one list and about one frame.
template <class Item, class Alike, class Weigh, class Write>
void for_each_batch(std::span<Item> items, const Alike& alike, const Weigh& weigh,
                    const Write& write) {
  while (!items.empty()) {
    std::size_t count = 1;
    for (std::size_t weight = weigh(items[0]); count < std::min(items.size(), max_listed_slots);
         ++count) {
      weight += weigh(items[count]);
      if (weight > frame_target_bytes / 2 || !alike(items[0], items[count])) break;
    }
    write(items.first(count));
    items = items.subspan(count);
  }
}

constexpr auto always_alike = [](const auto&, const auto&) { return true; };
constexpr auto weightless = [](const auto&) { return std::size_t{0}; };

Instruction instruction_for(const Group& group, const PartChange& change) {
  if (change.before) return Instruction::edited;
  return group.has(change.slot, change.part) ? Instruction::added : Instruction::removed;
}

}  // namespace

void CompactWriter::begin(Instruction instruction) {
  if (std::exchange(columns_, std::nullopt)) out_.flag(false);
  cut_if_full(out_.size() / 8);
  out_.code(static_cast<std::uint64_t>(instruction), 0);
}

SectionWriter::Written CompactWriter::take() {
  if (std::exchange(columns_, std::nullopt)) out_.flag(false);
  const Written written{out_.bytes(), out_.size(), out_.has_text()};
  out_.clear();
  return written;
}

void CompactWriter::append_bytes(const Sections& sections) {
  if (std::exchange(columns_, std::nullopt)) out_.flag(false);
  cut_if_full(out_.size() / 8);
  out_.append(sections.bytes, sections.bits);
}

template <class Items, class Number>
std::span<const std::int64_t> CompactWriter::column_of(const Items& items,
                                                       const Number& number_of) {
  numbers_.clear();
  for (const auto& item : items) numbers_.push_back(std::invoke(number_of, item));
  return numbers_;
}

template <class Items, class Place>
void CompactWriter::write_places(const Items& items, const Place& place_of) {
  out_.code(items.size() - 1, 0);
  std::int64_t next = 0;
  write_numbers(out_, column_of(items, [&](const auto& item) {
                  const std::int64_t place = std::invoke(place_of, item);
                  return place - std::exchange(next, place + 1);
                }));
}

template <class Items, class Id>
void CompactWriter::write_ids(const Items& items, const Id& id_of) {
  write_series(out_, column_of(items, [&](const auto& item) { return id_of(item).index(); }));
  write_numbers(out_, column_of(items, [&](const auto& item) { return id_of(item).generation(); }));
}

void CompactWriter::write_occupants(Instruction instruction, std::span<const Occupant> occupants) {
  for_each_batch(occupants, always_alike, weightless, [&](std::span<const Occupant> batch) {
    begin(instruction);
    write_places(batch, &Occupant::slot);
    if (instruction == Instruction::moved) {
      write_ids(batch, [](const Occupant& each) { return each.id; });
    }
  });
}

void CompactWriter::destroyed(std::span<const Occupant> gone) {
  write_occupants(Instruction::destroyed, gone);
}

void CompactWriter::departed(std::span<const Occupant> gone) {
  write_occupants(Instruction::departed, gone);
}

void CompactWriter::moved(std::span<const Occupant> arrived) {
  write_occupants(Instruction::moved, arrived);
}

void CompactWriter::entered(const Group& group, std::span<const Slot> slots) {
  for_each_batch(
      slots, always_alike, [&](Slot slot) { return group.weight_of(slot); },
      [&](std::span<const Slot> batch) { write_entities(group, batch); });
}

void CompactWriter::write_entities(const Group& group, std::span<const Slot> slots) {
  begin(Instruction::entered);
  write_places(slots, std::identity());
  write_ids(slots, [&](Slot slot) { return group.ids()[slot]; });
  write_uids(group, slots);

  // With many tables, sorting the rows is quicker than asking each table about each slot.
  const bool sorts_components = group.tables().are_many();
  for (std::size_t position = 0; !sorts_components && position < group.tables().size();
       ++position) {
    const Table& table = group.tables()[position];
    rows_.clear();
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      if (table.contains(slots[i])) rows_.push_back({i, slots[i], &table.part()});
    }
    if (!rows_.empty()) write_entering_part(group, rows_, slots.size());
  }
  rows_.clear();
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    if (sorts_components) {
      group.tables().each_at(
          slots[i], [&](const Table& table) { rows_.push_back({i, slots[i], &table.part()}); });
    }
    const Group::Extras* extras = group.extras(slots[i]);
    if (extras == nullptr) continue;
    for (const auto& [part, value] : extras->parts) rows_.push_back({i, slots[i], &part});
  }
  std::ranges::sort(rows_, [](const Row& a, const Row& b) {
    const auto order = compare_names(*a.part, *b.part);
    if (std::is_neq(order)) return std::is_lt(order);
    return std::tie(a.place, a.part->target) < std::tie(b.place, b.part->target);
  });
  for_each_batch(
      Rows(rows_),
      [](const Row& a, const Row& b) { return std::is_eq(compare_names(*a.part, *b.part)); },
      weightless, [&](Rows rows) { write_entering_part(group, rows, slots.size()); });
  out_.flag(false);
}

void CompactWriter::write_uids(const Group& group, std::span<const Slot> slots) {
  std::vector<std::uint32_t> named;
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    const Group::Extras* extras = group.extras(slots[i]);
    if (extras != nullptr && !extras->uid.empty()) named.push_back(i);
  }
  out_.flag(!named.empty());
  if (named.empty()) return;
  write_places(named, std::identity());
  for (const std::uint32_t i : named) write_key(group.extras(slots[i])->uid);
}

void CompactWriter::write_key(const Key& key) {
  std::string bytes;
  put_key(bytes, key);
  write_number(out_, bytes.size());
  out_.text(bytes);
}

void CompactWriter::write_name(const Part& part) {
  out_.code(part.type == Part::no_type ? 0 : std::uint64_t{part.type} + 1, 1);
  const bool qualified = !part.key.empty() || part.target;
  out_.flag(qualified);
  if (!qualified) return;
  out_.flag(static_cast<bool>(part.target));
  out_.flag(!part.key.empty());
  if (!part.key.empty()) write_key(part.key);
}

void CompactWriter::write_entering_part(const Group& group, Rows rows, std::size_t entities) {
  const std::size_t start = out_.size();
  out_.flag(true);
  write_name(*rows[0].part);
  const bool one_each =
      rows.size() == entities && std::ranges::adjacent_find(rows, {}, &Row::place) == rows.end();
  out_.flag(one_each);
  if (!one_each) write_places(rows, &Row::place);
  if (rows[0].part->target) write_ids(rows, [](const Row& row) { return row.part->target; });
  write_values(group, rows);
  count(*rows[0].part, out_.size() - start);
}

void CompactWriter::changed(const Group& group, std::span<const PartChange> changes) {
  std::vector<std::pair<Instruction, const PartChange*>> sorted;
  sorted.reserve(changes.size());
  for (const PartChange& change : changes) {
    sorted.emplace_back(instruction_for(group, change), &change);
  }
  const auto compare_blocks = [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first <=> b.first : compare_names(a.second->part, b.second->part);
  };
  std::ranges::sort(sorted, [&](const auto& a, const auto& b) {
    if (const auto order = compare_blocks(a, b); std::is_neq(order)) return std::is_lt(order);
    return std::tie(a.second->slot, a.second->part.target) <
           std::tie(b.second->slot, b.second->part.target);
  });
  for_each_batch(
      std::span(sorted),
      [&](const auto& a, const auto& b) { return std::is_eq(compare_blocks(a, b)); },
      [&](const auto& each) { return group.weight_of(each.second->slot, each.second->part); },
      [&](const auto& batch) {
        rows_.clear();
        for (const auto& [instruction, change] : batch) {
          rows_.push_back({change->slot, change->slot, &change->part,
                           change->before ? &*change->before : nullptr});
        }
        write_change(batch[0].first, group, rows_);
      });
}

void CompactWriter::write_change(Instruction instruction, const Group& group, Rows rows) {
  begin(instruction);
  const std::size_t start = out_.size();
  write_name(*rows[0].part);
  write_places(rows, &Row::place);
  if (rows[0].part->target) write_ids(rows, [](const Row& row) { return row.part->target; });
  if (instruction == Instruction::added) write_values(group, rows);
  if (instruction == Instruction::edited) write_edits(group, rows);
  count(*rows[0].part, out_.size() - start);
}

void CompactWriter::write_values(const Group& group, Rows rows) {
  const Part& name = *rows[0].part;
  if (name.type == Part::no_type) return;
  const Table* table = name.target ? nullptr : group.find_table(name);
  if (table == nullptr || table->has_rest()) {
    for (const Row& row : rows) {
      write_value(out_, group.schema(), name, {}, group.kept_bytes(row.slot, *row.part));
    }
  }
  if (table == nullptr || table->lanes() == 0) return;
  for (std::size_t lane = 0; lane < table->lanes(); ++lane) {
    write_series(out_, column_of(rows, [&](const Row& row) { return table->row(row.slot)[lane]; }));
  }
  write_steps(*table, rows);
}

void CompactWriter::write_steps(const Table& table, Rows rows) {
  const std::size_t lanes = table.lanes();
  const bool any = std::ranges::any_of(rows, [&](const Row& row) {
    const std::span steps(table.row(row.slot) + lanes, lanes);
    return std::ranges::any_of(steps, [](std::int64_t step) { return step != 0; });
  });
  out_.flag(any);
  for (std::size_t lane = lanes; any && lane < 2 * lanes; ++lane) {
    write_numbers(out_, column_of(rows, [&](const Row& row) { return table.row(row.slot)[lane]; }));
  }
}

void CompactWriter::write_edits(const Group& group, Rows rows) {
  const Part& name = *rows[0].part;
  const Table* table = name.target ? nullptr : group.find_table(name);
  if (table == nullptr || table->has_rest()) {
    for (const Row& row : rows) {
      write_value(out_, group.schema(), name, row.before->bytes,
                  group.kept_bytes(row.slot, *row.part));
    }
  }
  if (table != nullptr && table->lanes() > 0) write_lane_edits(*table, rows);
}

void CompactWriter::write_lane_edits(const Table& table, Rows rows) {
  const std::size_t lanes = table.lanes();
  const auto change = [&](const Row& row, std::size_t lane) {
    return wrapping_subtract(table.row(row.slot)[lane], row.before->row[lane]);
  };
  // If each step is what its lane changed by, the old steps predict the changes, as in columns.
  const bool glides = std::ranges::all_of(rows, [&](const Row& row) {
    std::size_t lane = 0;
    while (lane < lanes && table.row(row.slot)[lanes + lane] == change(row, lane)) ++lane;
    return lane == lanes;
  });
  out_.flag(glides);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    write_numbers(out_, column_of(rows, [&](const Row& row) {
                    return wrapping_subtract(change(row, lane),
                                             glides ? row.before->row[lanes + lane] : 0);
                  }));
  }
  if (!glides) write_steps(table, rows);
}

void CompactWriter::columns(const Group&, const ColumnBlock& block) {
  if (!columns_ || out_.size() / 8 >= frame_target_bytes) {
    begin(Instruction::columns);
    columns_.emplace(Turns::present);
  }
  const std::size_t start = out_.size();
  columns_->write(block, out_);
  count(block.table().part(), out_.size() - start);
}

void CompactWriter::restepped(const Group& from, const Group& to, int shift) {
  std::vector<Slot> slots;
  for (std::size_t position = 0; position < to.tables().size(); ++position) {
    const Table& before = from.tables()[position];
    const Table& after = to.tables()[position];
    const std::size_t lanes = after.lanes();
    Slot next = 0;
    for (std::size_t left = after.size(); lanes > 0 && left > 0; left -= slots.size()) {
      slots.resize(std::min(left, max_listed_slots));
      after.list_from(after.first_from(next), slots);
      next = slots.back() + 1;
      const auto is_at_rest = [&](Slot slot) {
        const auto is_zero = [](std::int64_t step) { return step == 0; };
        return std::ranges::all_of(std::span(before.row(slot) + lanes, lanes), is_zero) &&
               std::ranges::all_of(std::span(after.row(slot) + lanes, lanes), is_zero);
      };
      if (std::ranges::all_of(slots, is_at_rest)) continue;
      begin(Instruction::restep);
      write_signed(out_, shift);
      for (const std::size_t number : {position, std::size_t{slots[0]}, slots.size() - 1})
        out_.code(number, 0);
      for (std::size_t lane = lanes; lane < 2 * lanes; ++lane) {
        write_numbers(out_, column_of(slots, [&](Slot slot) {
                        return wrapping_subtract(after.row(slot)[lane],
                                                 shifted_step(before.row(slot)[lane], shift));
                      }));
      }
    }
  }
}

void CompactWriter::checksum(std::uint32_t sum) {
  begin(Instruction::checksum);
  out_.bits(sum, 32);
}

}  // namespace tickwire::detail
