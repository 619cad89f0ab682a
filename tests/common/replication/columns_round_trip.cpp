#include <gtest/gtest.h>

#include <algorithm>

#include "codec/column_format.hpp"
#include "codec/numbers.hpp"
#include "support/lane_tables.hpp"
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

TEST(Numbers, OfAnyKindRoundTripAloneAndInColumns) {
  Random random(3);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::int64_t> values(round % 3 == 0 ? 1 : random.integer(2, 200));
    const int shift = random.integer(0, 63);
    const double share = std::array{0.0, 0.05, 1.0}[random.integer(0, 2)];
    const bool runs = random.chance(0.5);
    std::int64_t base = random.chance(0.5) ? 0 : static_cast<std::int64_t>(random());
    for (std::int64_t& value : values) {
      const auto noise = random.chance(share) ? static_cast<std::int64_t>(random()) >> shift : 0;
      value = wrapping_add(base, noise);
      if (runs) base = value;
    }
    BitString out;
    out.bits(1, round % 8);
    write_numbers(out, values);
    write_series(out, values);
    BitReader in(out.bytes());
    in.bits(round % 8);
    std::vector<std::int64_t> read(values.size());
    read_numbers(in, read);
    ASSERT_EQ(read, values);
    read_series(in, read);
    ASSERT_EQ(read, values);
    ASSERT_EQ(in.position(), out.size());
    ASSERT_TRUE(in.at_padding());
  }
}

// The example in docs/reference/protocol.md.
TEST(Columns, HaveTheSpecifiedBits) {
  Group group(0, test::lane_schema());
  const std::array<std::int64_t, 2> start{100, 7};
  for (const Slot slot : {0U, 1U, 2U}) group.set_row(slot, {2, {}, {}}, start.data(), {});
  ColumnWriter writer(Turns::absent);
  BitString out;
  const std::array<Slot, 2> slots{0, 2};
  const std::array<std::int64_t, 4> moved{101, 7, 99, 7};
  test::write_block(group, 0, slots, moved.data(), writer, out);
  EXPECT_EQ(out.bytes(), "\xd3\x4a\x0b");
}

std::int64_t next_value(Random& random, int style, const std::int64_t* cell, std::size_t lanes) {
  if (style == 0 || (style == 1 && !random.chance(0.05))) return *cell;
  if (style == 2) return wrapping_add(*cell, wrapping_add(cell[lanes], random.integer(-1, 1)));
  if (style == 3) return wrapping_add(*cell, cell[lanes]);
  if (style == 4 && random.chance(0.5)) return *cell;
  return static_cast<std::int64_t>(random()) >> random.integer(0, 63);
}

// One stream of blocks, and the group of its reader.
struct ColumnStream {
  Turns turns;
  Group received;
  ColumnWriter writer{turns};
  BitString bits;

  std::vector<Slot> deliver() {
    std::vector<Slot> read;
    BitReader in(bits.bytes());
    ColumnReader().read(in, turns, received, [&](const Table&, auto slots, auto, std::size_t) {
      read.insert(read.end(), slots.begin(), slots.end());
    });
    bits.clear();
    writer = ColumnWriter(turns);
    return read;
  }
};

TEST(Columns, CarryAnyNumbersToAnyRowsWithTurnsAndWithout) {
  Random random(7);
  Group sent(0, test::lane_schema());
  for (std::uint32_t type = 1; type <= 5; ++type) {
    const std::array<std::int64_t, 5> zeros{};
    const double share = std::array{1.0, 0.2, 0.03, 0.01, 0.1}[type - 1];
    for (Slot slot = 0; slot < 900; ++slot) {
      if (random.chance(share)) sent.set_row(slot, {type, {}, {}}, zeros.data(), {});
    }
  }
  std::array streams{ColumnStream{Turns::present, sent}, ColumnStream{Turns::absent, sent}};
  for (int round = 0; round < 150; ++round) {
    std::vector<Slot> written;
    for (std::size_t position = 0; position < sent.tables().size(); ++position) {
      const Table& table = sent.tables()[position];
      const double share = std::array{0.0, 0.02, 0.5, 0.97, 1.0}[random.integer(0, 4)];
      const std::array styles{random.integer(0, 5), random.integer(0, 5), 2, 1, 4};
      std::vector<Slot> slots;
      std::vector<std::int64_t> values;
      for (const Slot slot : test::slots_of(table)) {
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
        ColumnBlock block;
        block.take(sent, position, slots, values.data());
        for (ColumnStream& stream : streams) stream.writer.write(block, stream.bits);
        ASSERT_EQ(*table.row(slots.back()), values[values.size() - table.lanes()]);
        slots.clear();
        values.clear();
      }
    }
    for (ColumnStream& stream : streams) {
      ASSERT_EQ(stream.deliver(), written);
      ASSERT_TRUE(test::have_equal_rows(sent, stream.received, stream.turns == Turns::present));
    }
  }
}

TEST(Columns, RandomBytesAreRefusedOrStayInsideTheirTables) {
  Random random(11);
  Group group(0, test::lane_schema());
  const std::array<std::int64_t, 2> zeros{};
  for (Slot slot = 0; slot < 100; slot += 1 + slot % 2) {
    group.set_row(slot, {2, {}, {}}, zeros.data(), {});
  }
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes(random.integer(1, 24), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    bytes[0] |= 3;
    try {
      BitReader in(bytes);
      ColumnReader().read(in, Turns::absent, group, [](const Table& table, auto slots, auto, auto) {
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
