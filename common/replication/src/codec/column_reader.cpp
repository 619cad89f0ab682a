#include "codec/bit_stream.hpp"
#include "codec/column_format.hpp"
#include "replication/codec/column_codec.hpp"

namespace tickwire::detail {
namespace {

[[noreturn]] void refuse_column(const char* problem) {
  throw Error(std::string("a packed column ") + problem);
}

std::uint64_t read_below(BitReader& in, unsigned order, std::uint64_t limit, const char* problem) {
  const std::uint64_t value = in.code(order);
  if (value >= limit) refuse_column(problem);
  return value;
}

unsigned read_order(BitReader& in) {
  return static_cast<unsigned>(read_below(in, 0, 64, "has a code order above 63"));
}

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
  const bool dense = changed && !in.flag();
  const auto advance = [=](std::int64_t* row, std::int64_t residual) {
    const std::int64_t step = wrapping_add(row[lanes + lane] & kept_step, residual);
    row[lanes + lane] = step;
    row[lane] = wrapping_add(row[lane], step);
  };
  if (dense) {
    const unsigned order = read_order(in);
    in.codes(residuals, order);
    for (std::size_t i = 0; i < rows.size(); ++i) advance(rows[i], unfold_sign(residuals[i]));
    return;
  }
  for (std::int64_t* row : rows) advance(row, 0);
  constexpr const char* outside = "has a residual outside its block";
  const std::uint64_t nonzero = changed ? read_below(in, 0, rows.size() + 1, outside) : 0;
  if (nonzero != 0) {
    const unsigned order = read_order(in);
    const unsigned gap_order = sparse_gap_order(rows.size(), nonzero);
    for (std::size_t i = 0, next = 0; i < nonzero; ++i, ++next) {
      next += read_below(in, gap_order, rows.size() - next, outside);
      const std::int64_t residual = unfold_sign(in.code(order) + 1);
      std::int64_t* cell = rows[next] + lane;
      cell[0] = wrapping_add(cell[0], residual);
      cell[lanes] = wrapping_add(cell[lanes], residual);
    }
  }
}

}  // namespace

void ColumnReader::read(std::string_view bytes, std::span<Table> tables, const OnBlock& on_block) {
  BitReader in(bytes);
  std::size_t position = 0;
  Slot next = 0;
  for (std::size_t start = 0; in.flag(); start += block_bits_) {
    const std::uint64_t gap =
        read_below(in, 0, tables.size() - position, "names a table that the mirror does not have");
    position += gap;
    Table& table = tables[position];
    read_slots(in, table, gap == 0 ? next : 0, slots_);
    next = slots_.back() + 1;

    rows_.resize(slots_.size());
    residuals_.resize(slots_.size());
    table.edit_rows(slots_, rows_.data());
    for (std::size_t lane = 0; lane < table.lanes(); ++lane) {
      read_column(in, rows_, lane, table.lanes(), residuals_);
    }
    if (in.overrun()) refuse_column("is cut short");
    block_bits_ = in.position() - start;
    on_block(table, slots_, rows_);
  }
}

}  // namespace tickwire::detail
