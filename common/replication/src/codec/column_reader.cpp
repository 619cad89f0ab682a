#include <algorithm>

#include "codec/column_format.hpp"
#include "codec/numbers.hpp"
#include "codec/residuals.hpp"
#include "replication/codec/column_codec.hpp"

namespace tickwire::detail {
namespace {

void read_slots(BitReader& in, const Table& table, Slot next, std::vector<Slot>& slots) {
  constexpr const char* too_many = "has too many rows";
  constexpr const char* no_row = "names a row that the mirror does not have";
  const bool as_runs = in.flag();
  const std::uint64_t count = read_below(in, 0, max_block_rows, too_many) + 1;
  const unsigned order = as_runs ? 0 : read_order(in);
  slots.clear();
  for (std::uint64_t i = 0; i < count; ++i) {
    const Slot slot =
        next + static_cast<Slot>(read_below(in, order, Table::no_slot - next, no_row));
    const std::size_t first = slots.size();
    const std::size_t length =
        as_runs ? read_below(in, run_length_order, max_block_rows - first, too_many) + 1 : 1;
    slots.resize(first + length);
    if (!table.contains(slot) || !table.list_from(slot, std::span(slots).subspan(first))) {
      refuse_column(no_row);
    }
    next = slots.back() + 1;
  }
}

void read_column(BitReader& in, std::span<std::int64_t* const> rows, std::size_t lane,
                 std::size_t lanes, std::span<std::uint64_t> residuals) {
  const bool changed = in.flag();
  const std::int64_t kept_step = changed && in.flag() ? -1 : 0;
  changed ? read_residuals(in, residuals) : std::fill(residuals.begin(), residuals.end(), 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::int64_t* const row = rows[i];
    const std::int64_t step =
        wrapping_add(row[lanes + lane] & kept_step, unfold_sign(residuals[i]));
    row[lanes + lane] = step;
    row[lane] = wrapping_add(row[lane], step);
  }
}

}  // namespace

void ColumnReader::read(BitReader& in, Turns turns, Group& group, const OnBlock& on_block) {
  group.prune();
  TableSet& tables = group.tables();
  std::size_t position = 0;
  Slot next = 0;
  for (std::size_t start = in.position(); in.flag(); start = in.position()) {
    const std::uint64_t gap =
        read_below(in, 0, tables.size() - position, "names a table that the mirror does not have");
    position += gap;
    Table& table = tables[position];
    read_slots(in, table, gap == 0 ? next : 0, slots_);
    next = slots_.back() + 1;

    rows_.resize(slots_.size());
    residuals_.resize(slots_.size());
    table.edit_rows(slots_, rows_.data());
    if (turns == Turns::present) read_turns(in, group.schema().types()[table.part().type]);
    for (std::size_t lane = 0; lane < table.lanes(); ++lane) {
      read_column(in, rows_, lane, table.lanes(), residuals_);
    }
    if (in.overrun()) refuse_column("is cut short");
    on_block(table, slots_, rows_, in.position() - start);
  }
}

void ColumnReader::read_turns(BitReader& in, const WireType& type) {
  for (const Motion& motion : type.motions) {
    if (!has_turns(motion, type) || !in.flag()) continue;
    turns_.resize(rows_.size());
    read_numbers(in, turns_);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (turns_[i] != 0) turn_row(motion, type, turns_[i], rows_[i]);
    }
  }
}

}  // namespace tickwire::detail
