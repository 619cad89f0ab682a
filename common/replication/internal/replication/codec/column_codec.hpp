// The packed encoding of changed numbers. docs/protocol.md specifies the bits.
//
// The bytes are a series of blocks. A block names a table and some of its rows, and then has, for
// each lane, a column of residuals against the row's last value, or its last value plus its last
// step. Writing and reading both move the rows to their new values and steps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "replication/state/table.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_block_rows = 4096;

/// Moves rows to new values and steps, as a ColumnWriter would, without encoding anything.
void advance_rows(Table& table, std::span<const Slot> slots, const std::int64_t* values);

class ColumnWriter {
 public:
  /// Adds a block. `slots` rise, and `values` has their new lanes row by row. `position` is the
  /// table's place in its group. Blocks must come in the order of tables and then of slots.
  void write(Table& table, std::size_t position, std::span<const Slot> slots,
             const std::int64_t* values);

  std::string_view bytes() const;
  void clear();

 private:
  std::vector<unsigned char> bytes_;
  std::size_t bits_ = 0;
  std::size_t position_ = 0;
  Slot next_slot_ = 0;
  std::vector<std::int64_t*> rows_;
  std::vector<std::uint64_t> plain_residuals_;
  std::vector<std::uint64_t> step_residuals_;
};

class ColumnReader {
 public:
  /// Told each block's table, its slots, and their rows as they now are.
  using OnBlock =
      std::function<void(const Table&, std::span<const Slot>, std::span<std::int64_t* const>)>;

  /// Applies `bytes` to the tables of a group. Throws if they are malformed or name a row that is
  /// not there; some rows may have changed by then.
  void read(std::string_view bytes, std::span<Table> tables, const OnBlock& on_block);
  /// The size of the block that was read last.
  std::size_t block_bits() const { return block_bits_; }

 private:
  std::size_t block_bits_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> residuals_;
  std::vector<std::int64_t*> rows_;
};

}  // namespace tickwire::detail
