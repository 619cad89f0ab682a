// Groups whose components are only lanes, for the tests of the column codec.
#pragma once

#include <string>
#include <vector>

#include "replication/codec/column_codec.hpp"

namespace tickwire::test {

/// Type N is an array of N doubles with a precision of 1. From 5 on, its first lane is an angle
/// whose full turn is 360, and the next four are a quaternion.
inline detail::WireSchema lane_schema() {
  using namespace detail;
  WireTables tables;
  for (std::uint32_t lanes = 0; lanes <= 6; ++lanes) {
    const std::string name = "Lanes" + std::to_string(lanes);
    tables.messages.push_back({name, MessageForm::structure, {}});
    tables.types.push_back({{name}, TypeKind::component, lanes});
    if (lanes == 0) continue;
    tables.messages.back().fields.push_back(
        {{"lanes"}, {ValueKind::float64, Precision(1)}, FieldShape::array, 0, lanes});
    if (lanes < 5) continue;
    tables.types.back().motions = {{MotionKind::angle, 0, 1, 360}, {MotionKind::quaternion, 1, 4}};
  }
  return WireSchema(std::move(tables));
}

/// Moves rows to new values, and appends their block.
inline void write_block(detail::Group& group, std::size_t position,
                        std::span<const detail::Slot> slots, const std::int64_t* values,
                        detail::ColumnWriter& writer, detail::BitString& out) {
  detail::ColumnBlock block;
  block.take(group, position, slots, values);
  writer.write(block, out);
}

inline std::vector<detail::Slot> slots_of(const detail::Table& table) {
  std::vector<detail::Slot> slots(table.size());
  if (!slots.empty()) table.list_from(0, slots);
  return slots;
}

/// Of two groups that have the same rows.
inline bool have_equal_rows(const detail::Group& left, const detail::Group& right, bool steps_too) {
  for (const detail::Table& table : left.tables()) {
    for (const detail::Slot slot : slots_of(table)) {
      if (!std::equal(table.row(slot), table.row(slot) + (steps_too ? 2 : 1) * table.lanes(),
                      right.find_table(table.part())->row(slot))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace tickwire::test
