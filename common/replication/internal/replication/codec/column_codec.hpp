// The packed encoding of changed numbers. docs/reference/protocol.md specifies the bits.
//
// The bits are a series of blocks. A block names a table and some of its rows, and then has, for
// each lane, a column of residuals against the row's last value, or its last value plus its last
// step. Making a block and reading one both move the rows to their new values and steps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "replication/codec/bit_string.hpp"
#include "replication/state/group.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_block_rows = 4096;

/// Whether blocks say that angles have wrapped and that quaternions have changed their sign.
enum class Turns : bool { absent, present };

/// What some rows of one table did in a tick. Any number of writers can encode it.
class ColumnBlock {
 public:
  /// Moves rows to new values. `slots` rise, and must outlast the block. `values` has their lanes
  /// row by row. `position` is the table's place in its group.
  void take(Group& group, std::size_t position, std::span<const Slot> slots,
            const std::int64_t* values);

  const Table& table() const { return *table_; }
  std::span<const Slot> slots() const { return slots_; }

 private:
  friend class ColumnWriter;

  void take_turns(const std::int64_t* values);

  Table* table_ = nullptr;
  const WireType* type_ = nullptr;
  std::size_t position_ = 0;
  std::span<const Slot> slots_;
  std::vector<std::int64_t*> rows_;
  // Each has one column after another: by lane, and the turns by motion.
  std::vector<std::uint64_t> plain_;
  std::vector<std::uint64_t> stepped_;
  std::vector<std::int64_t> turns_;
  // The plain residuals without turns, of the lanes that are marked in `can_turn_`.
  std::vector<std::uint64_t> unturned_;
  std::vector<bool> can_turn_;
};

/// Writes one series of blocks, which must come in the order of tables and then of slots.
class ColumnWriter {
 public:
  explicit ColumnWriter(Turns turns) : turns_(turns) {}

  void write(const ColumnBlock& block, BitString& out);

 private:
  static void write_turns(const ColumnBlock& block, BitString& out);

  Turns turns_;
  std::size_t position_ = 0;
  Slot next_slot_ = 0;
};

class ColumnReader {
 public:
  /// Told each block's table, its slots, their rows as they now are, and its size in bits.
  using OnBlock = std::function<void(const Table&, std::span<const Slot>,
                                     std::span<std::int64_t* const>, std::size_t)>;

  /// Applies a series of blocks to a group. Throws if they are malformed or name a row that is not
  /// there; some rows may have changed by then.
  void read(BitReader& in, Turns turns, Group& group, const OnBlock& on_block);

 private:
  void read_turns(BitReader& in, const WireType& type);

  std::vector<Slot> slots_;
  std::vector<std::uint64_t> residuals_;
  std::vector<std::int64_t> turns_;
  std::vector<std::int64_t*> rows_;
};

}  // namespace tickwire::detail
