#include <gtest/gtest.h>

#include <algorithm>

#include "codec/column_format.hpp"
#include "replication/codec/column_codec.hpp"
#include "tickwire/random.hpp"

namespace tickwire::detail {
namespace {

TEST(ExpGolomb, EveryWidthRoundTripsAtEveryOrder) {
  std::vector<std::uint64_t> values{0};
  for (unsigned bit = 0; bit < 64; ++bit) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    values.insert(values.end(), {power, power + 1, power - 1 + power});
  }
  for (unsigned order = 0; order < 64; ++order) {
    std::vector<unsigned char> bytes(values.size() * longest_code_bytes + 8);
    BitWriter out(bytes.data(), 0);
    for (const std::uint64_t value : values) out.code(value, order);
    BitReader in({reinterpret_cast<const char*>(bytes.data()), (out.position() + 7) / 8});
    for (const std::uint64_t value : values) ASSERT_EQ(in.code(order), value) << "order " << order;
    EXPECT_FALSE(in.overrun());
    EXPECT_THROW(in.code(order), Error);
  }
}

// The example in docs/protocol.md.
TEST(Columns, HaveTheSpecifiedBits) {
  Table table({0, {}, {}}, 2, false);
  const std::array<std::int64_t, 2> start{100, 7};
  for (const Slot slot : {0U, 1U, 2U}) table.set(slot, start.data(), {});
  ColumnWriter writer;
  const std::array<Slot, 2> slots{0, 2};
  const std::array<std::int64_t, 4> moved{101, 7, 99, 7};
  writer.write(table, 0, slots, moved.data());
  EXPECT_EQ(writer.bytes(), "\xd3\x4a\x0b");
}

std::int64_t next_value(Random& random, int style, const std::int64_t* cell, std::size_t lanes) {
  if (style == 0 || (style == 1 && !random.chance(0.05))) return *cell;
  if (style == 2) return wrapping_add(*cell, wrapping_add(cell[lanes], random.integer(-1, 1)));
  if (style == 3) return wrapping_add(*cell, cell[lanes]);
  if (style == 4 && random.chance(0.5)) return *cell;
  return static_cast<std::int64_t>(random()) >> random.integer(0, 63);
}

TEST(Columns, CarryAnyNumbersToAnyRows) {
  Random random(7);
  std::vector<Table> sent;
  for (std::uint32_t type = 0; type < 4; ++type) {
    Table& table = sent.emplace_back(Part{type, {}, {}}, type + 1, false);
    const std::array<std::int64_t, 4> zeros{};
    for (Slot slot = 0; slot < 900; ++slot) {
      if (random.chance(1.0 / (1 + type * type * type * 4))) table.set(slot, zeros.data(), {});
    }
  }
  std::vector<Table> received = sent;
  ColumnWriter writer;
  for (int round = 0; round < 150; ++round) {
    writer.clear();
    std::vector<Slot> written;
    for (std::size_t position = 0; position < sent.size(); ++position) {
      Table& table = sent[position];
      const double share = std::array{0.0, 0.02, 0.5, 0.97, 1.0}[random.integer(0, 4)];
      const std::array styles{random.integer(0, 5), random.integer(0, 5), 2, 1};
      std::vector<Slot> slots;
      std::vector<std::int64_t> values;
      for (Slot slot = table.first_from(0); slot != Table::no_slot;
           slot = table.first_from(slot + 1)) {
        if (random.chance(share)) {
          slots.push_back(slot);
          written.push_back(slot);
          for (std::size_t lane = 0; lane < table.lanes(); ++lane) {
            values.push_back(
                next_value(random, styles[lane], table.row(slot) + lane, table.lanes()));
          }
        }
        if (slots.empty() || (slots.size() < 300 && table.first_from(slot + 1) != Table::no_slot))
          continue;
        writer.write(table, position, slots, values.data());
        ASSERT_EQ(*table.row(slots.back()), values[values.size() - table.lanes()]);
        slots.clear();
        values.clear();
      }
    }
    std::vector<Slot> read;
    ColumnReader().read(writer.bytes(), received, [&](const Table&, auto slots, auto) {
      read.insert(read.end(), slots.begin(), slots.end());
    });
    ASSERT_EQ(read, written);
    for (std::size_t position = 0; position < sent.size(); ++position) {
      const Table& table = sent[position];
      for (Slot slot = table.first_from(0); slot != Table::no_slot;
           slot = table.first_from(slot + 1)) {
        ASSERT_TRUE(std::equal(table.row(slot), table.row(slot) + 2 * table.lanes(),
                               received[position].row(slot)));
      }
    }
  }
}

TEST(Columns, RandomBytesAreRefusedOrStayInsideTheirTables) {
  Random random(11);
  std::vector<Table> tables{Table({0, {}, {}}, 2, false)};
  const std::array<std::int64_t, 2> zeros{};
  for (Slot slot = 0; slot < 100; slot += 1 + slot % 2) tables[0].set(slot, zeros.data(), {});
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes(random.integer(1, 24), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    bytes[0] |= 3;
    try {
      ColumnReader().read(bytes, tables, [](const Table& table, auto slots, auto) {
        for (const Slot slot : slots) ASSERT_TRUE(table.contains(slot));
      });
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace tickwire::detail
