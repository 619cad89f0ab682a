// Any bits into the column reader. What it makes of them must then survive writing and reading.
#include <algorithm>
#include <array>

#include "support/lane_tables.hpp"
#include "target.hpp"
#include "tickwire/error.hpp"

namespace tickwire::fuzz {
namespace {

using detail::Group;
using detail::Slot;
using detail::Table;
using detail::Turns;

// Full pages, pages with holes, and empty pages, with each count of lanes that has its own code.
const Group& sample_tables() {
  static const Group group = [] {
    Group made(0, test::lane_schema());
    const std::array<std::int64_t, 5> values{0, -1, INT64_MAX, INT64_MIN, 1000};
    for (const auto& [lanes, stride] :
         {std::pair{1U, 1U}, {2U, 3U}, {3U, 150U}, {5U, 1U}, {0U, 1U}}) {
      const Slot rows = lanes == 1 ? 140 : 40 / (lanes + 1);
      for (Slot row = 0; row < rows; ++row) {
        made.set_row(row * stride, {lanes, {}, {}}, values.data(), {});
      }
    }
    return made;
  }();
  return group;
}

bool run_column_codec(std::string_view input) {
  Group read = sample_tables();
  Group sent = read;
  Group received = read;
  // The second time, rows have steps to predict from.
  for (int tick = 0; tick < 2; ++tick) {
    detail::ColumnWriter writer(Turns::present);
    detail::BitString bits;
    const auto pass_on = [&](const Table& table, std::span<const Slot> slots, auto rows, auto) {
      if (table.lanes() == 0) return;
      std::vector<std::int64_t> values;
      for (std::size_t i = 0; i < slots.size(); ++i) {
        require(table.contains(slots[i]) && rows[i] == table.row(slots[i]),
                "a row is not its slot's");
        values.insert(values.end(), rows[i], rows[i] + table.lanes());
      }
      std::size_t position = 0;
      while (&read.tables()[position] != &table) ++position;
      test::write_block(sent, position, slots, values.data(), writer, bits);
    };
    try {
      detail::BitReader in(input);
      detail::ColumnReader().read(in, Turns::present, read, pass_on);
    } catch (const Error&) {
      return false;
    }
    detail::BitReader in(bits.bytes());
    detail::ColumnReader().read(in, Turns::present, received, [](const auto&...) {});
    require(test::have_equal_rows(read, sent, false) && test::have_equal_rows(sent, received, true),
            "a round trip changed a row");
  }
  return true;
}

std::vector<std::string> column_codec_seeds() {
  std::vector<std::string> seeds;
  for (const std::size_t every : {1, 2, 7}) {
    for (const unsigned bits : {1, 12, 63}) {
      Group group = sample_tables();
      detail::ColumnWriter writer(Turns::present);
      detail::BitString out;
      for (std::size_t position = 1; position < 5; ++position) {
        const Table& table = group.tables()[position];
        std::vector<Slot> slots = test::slots_of(table);
        std::erase_if(slots, [&](Slot slot) { return slot % every != 0 || slot % 50 == 49; });
        std::vector<std::int64_t> values(slots.size() * table.lanes());
        for (std::size_t i = 0; i < values.size(); i += 1 + bits % 7) {
          values[i] = static_cast<std::int64_t>((i * 0x9E3779B97F4A7C15U) >> (64 - bits));
        }
        test::write_block(group, position, slots, values.data(), writer, out);
      }
      seeds.emplace_back(out.bytes());
    }
  }
  return seeds;
}

}  // namespace

const Target column_codec{"column_codec", run_column_codec, column_codec_seeds, true};

}  // namespace tickwire::fuzz
