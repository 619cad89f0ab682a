#include <gmock/gmock.h>

#include <map>

#include "replication/send/cells.hpp"
#include "support/lane_tables.hpp"
#include "tickwire/random.hpp"

namespace tickwire::test {
namespace {

using detail::Group;
using detail::Part;
using detail::Slot;
using detail::Table;
using TableModel = std::map<Part, std::map<Slot, std::int64_t>>;

void expect_tables_equal(Group& group, const TableModel& model) {
  group.prune();
  TableModel listed;
  std::vector<Slot> buffer;
  Group afresh(0, group.schema());
  for (const Slot slot : group.occupied()) afresh.enter_copy(slot, group, slot, false);
  for (Table& table : group.tables()) {
    ASSERT_TRUE(listed.empty() || listed.rbegin()->first < table.part());
    auto& rows = listed[table.part()];
    table.mark_all();
    for (const Slot slot : table.take_marks(buffer)) rows[slot] = *table.row(slot);
    EXPECT_EQ(slots_of(table).size(), rows.size());
    EXPECT_EQ(table.first_from(0), rows.begin()->first);
  }
  EXPECT_TRUE(listed == model);
  TableModel by_entity;
  for (const Slot slot : group.occupied()) {
    group.for_each_part(slot, [&](const Part& part) {
      by_entity[part][slot] = *group.find_table(part)->row(slot);
    });
  }
  EXPECT_TRUE(by_entity == model);
  EXPECT_EQ(group.checksum(), afresh.checksum());
}

// It passes from few tables to many and back, and from sparse ones to dense.
TEST(Tables, EqualAMapOfRows) {
  Random random(5);
  Group group(0, lane_schema());
  TableModel model;
  const auto forget = [&](const Part& part, Slot slot) {
    if (model[part].erase(slot); model[part].empty()) model.erase(part);
  };
  for (const int names : {3, 300, 300, 1, 100}) {
    for (int step = 0; step < 1500; ++step) {
      const auto slot =
          random.chance(0.5) ? random.integer<Slot>(0, 150) : random.integer<Slot>(0, 90) * 211;
      const int name = random.integer(0, names);
      const Part part{
          random.integer(1U, 2U), name == 0 ? Key() : Key("n" + std::to_string(name)), {}};
      if (slot >= group.ids().size() || !group.ids()[slot])
        group.enter(slot, EntityId(slot + 1), {});
      const std::array<std::int64_t, 2> lanes{step, 0};
      if (random.chance(0.8)) {
        group.set_row(slot, part, lanes.data(), {});
        model[part][slot] = step;
      } else {
        EXPECT_EQ(group.remove(slot, part), model.contains(part) && model[part].contains(slot));
        forget(part, slot);
      }
    }
    expect_tables_equal(group, model);
    for (const Slot slot : group.occupied()) {
      if (!random.chance(names == 1 ? 0.99 : 0.4)) continue;
      group.for_each_part(slot, [&](const Part& part) { forget(part, slot); });
      group.leave(slot);
    }
    expect_tables_equal(group, model);
  }
}

TEST(Tables, WithOneRowEachTakeMemoryInProportion) {
  const auto footprint = [](Slot count) {
    Group group(0, lane_schema());
    const std::int64_t lane = 1;
    for (Slot slot = 0; slot < count; ++slot) {
      group.enter(slot, EntityId(slot + 1), {});
      group.set_row(slot, {1, Key("n" + std::to_string(slot / 2 % (count / 4))), {}}, &lane, {});
    }
    return group.footprint();
  };
  EXPECT_LT(footprint(20'480), 15 * footprint(2048));
}

TEST(Tables, MoveNoRowWhenOneIsOverwritten) {
  Table table({1, {}, {}}, 1, false);
  const std::int64_t lane = 1;
  for (Slot row = 0; row < 2000; ++row) {
    table.set((2000 - row) * Table::page_slots, &lane, {});
    const std::size_t directory = table.directory_bytes();
    table.set(2000 * Table::page_slots, &lane, {});
    ASSERT_EQ(table.directory_bytes(), directory);
  }
}

TEST(Regions, ContainTheCellsOfTheirRanges) {
  Random random(9);
  for (const int count : {0, 1, 8, 9, 40, 300}) {
    std::vector<detail::CellRange> ranges(count);
    for (detail::CellRange& range : ranges) {
      if (random.chance(0.1)) continue;
      range.low = {random.integer(-30, 30), random.integer(-30, 30)};
      range.high = {range.low.x + random.integer(0, 3), range.low.y + random.integer(0, 3)};
    }
    const detail::Region region(ranges);
    for (int i = 0; i < 70 * 70; ++i) {
      const detail::Cell cell{i % 70 - 35, i / 70 - 35};
      ASSERT_EQ(region.contains(cell), std::ranges::any_of(ranges, [&](const auto& range) {
                  return range.contains(cell);
                }));
    }
  }
}

}  // namespace
}  // namespace tickwire::test
