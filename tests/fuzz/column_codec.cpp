// Any bits into the column reader. What it makes of them must then survive writing and reading.
#include "replication/codec/column_codec.hpp"

#include <algorithm>
#include <array>

#include "target.hpp"
#include "tickwire/error.hpp"

namespace tickwire::fuzz {
namespace {

using detail::Slot;
using detail::Table;

// Full pages, pages with holes, and empty pages, with each count of lanes that has its own code.
const std::vector<Table>& sample_tables() {
  static const std::vector<Table> tables = [] {
    std::vector<Table> made;
    const std::array<std::int64_t, 5> values{0, -1, INT64_MAX, INT64_MIN, 1000};
    for (const auto& [lanes, stride] :
         {std::pair{1U, 1U}, {2U, 3U}, {3U, 150U}, {5U, 1U}, {0U, 1U}}) {
      Table& table = made.emplace_back(detail::Part{lanes, {}, {}}, lanes, false);
      const Slot rows = lanes == 1 ? 140 : 40 / (lanes + 1);
      for (Slot row = 0; row < rows; ++row) table.set(row * stride, values.data(), {});
    }
    return made;
  }();
  return tables;
}

std::vector<Slot> slots_of(const Table& table) {
  std::vector<Slot> slots(table.size());
  require(table.list_from(table.first_from(0), slots), "a table has lost rows");
  return slots;
}

void require_equal_rows(const std::vector<Table>& left, const std::vector<Table>& right) {
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (const Slot slot : slots_of(left[i])) {
      require(std::equal(left[i].row(slot), left[i].row(slot) + 2 * left[i].lanes(),
                         right[i].row(slot)),
              "a round trip changed a row");
    }
  }
}

bool run_column_codec(std::string_view input) {
  std::vector<Table> read = sample_tables();
  std::vector<Table> sent = read;
  std::vector<Table> received = read;
  // The second time, rows have steps to predict from.
  for (int tick = 0; tick < 2; ++tick) {
    detail::ColumnWriter writer;
    const auto pass_on = [&](const Table& table, std::span<const Slot> slots, auto rows) {
      if (table.lanes() == 0) return;
      std::vector<std::int64_t> values;
      for (std::size_t i = 0; i < slots.size(); ++i) {
        require(table.contains(slots[i]) && rows[i] == table.row(slots[i]),
                "a row is not its slot's");
        values.insert(values.end(), rows[i], rows[i] + table.lanes());
      }
      const auto position = static_cast<std::size_t>(&table - read.data());
      writer.write(sent[position], position, slots, values.data());
    };
    try {
      detail::ColumnReader().read(input, read, pass_on);
    } catch (const Error&) {
      return false;
    }
    detail::ColumnReader().read(writer.bytes(), received, [](const auto&...) {});
    require_equal_rows(read, sent);
    require_equal_rows(read, received);
  }
  return true;
}

std::vector<std::string> column_codec_seeds() {
  std::vector<std::string> seeds;
  for (const std::size_t every : {1, 2, 7}) {
    for (const unsigned bits : {1, 12, 63}) {
      std::vector<Table> tables = sample_tables();
      detail::ColumnWriter writer;
      for (std::size_t position = 0; position < 4; ++position) {
        std::vector<Slot> slots = slots_of(tables[position]);
        std::erase_if(slots, [&](Slot slot) { return slot % every != 0 || slot % 50 == 49; });
        std::vector<std::int64_t> values(slots.size() * tables[position].lanes());
        for (std::size_t i = 0; i < values.size(); i += 1 + bits % 7) {
          values[i] = static_cast<std::int64_t>((i * 0x9E3779B97F4A7C15U) >> (64 - bits));
        }
        writer.write(tables[position], position, slots, values.data());
      }
      seeds.emplace_back(writer.bytes());
    }
  }
  return seeds;
}

}  // namespace

const Target column_codec{"column_codec", run_column_codec, column_codec_seeds, true};

}  // namespace tickwire::fuzz
