#include <algorithm>
#include <cmath>

#include "codec/column_format.hpp"
#include "replication/codec/column_codec.hpp"

namespace tickwire::detail {
namespace {

// Moves rows to their new values, and leaves both kinds of residual, a column for each lane.
template <class Count>
void take_residuals(std::span<std::int64_t* const> rows, const std::int64_t* __restrict values,
                    Count lanes, std::uint64_t* __restrict plain,
                    std::uint64_t* __restrict stepped) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::int64_t* __restrict const row = rows[i];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::int64_t value = values[i * lanes + lane];
      const std::int64_t step = wrapping_subtract(value, row[lane]);
      plain[lane * rows.size() + i] = fold_sign(step);
      stepped[lane * rows.size() + i] = fold_sign(wrapping_subtract(step, row[lanes + lane]));
      row[lane] = value;
      row[lanes + lane] = step;
    }
  }
}

// The turns that bring a row nearest to its new values.
std::int64_t turns_between(const Motion& motion, const WireType& type, const std::int64_t* row,
                           const std::int64_t* values) {
  const std::size_t first = motion.first_lane;
  if (motion.kind == MotionKind::angle) {
    const std::int64_t turn = steps_in_turn(motion, type);
    const std::int64_t change = wrapping_subtract(values[first], row[first]);
    return Precision::counts_steps(change) ? (change + (change < 0 ? -turn : turn) / 2) / turn : 0;
  }
  double dot = 0;
  for (std::size_t lane = first; lane < first + motion.lanes; ++lane) {
    dot += type.lanes[lane].to_double(row[lane]) * type.lanes[lane].to_double(values[lane]);
  }
  return dot < 0 ? 1 : 0;
}

}  // namespace

void ColumnBlock::take(Group& group, std::size_t position, std::span<const Slot> slots,
                       const std::int64_t* values) {
  table_ = &group.tables()[position];
  type_ = &group.schema().types()[table_->part().type];
  position_ = position;
  slots_ = slots;
  const std::size_t lanes = table_->lanes();
  if (rows_.size() < slots.size()) rows_.resize(slots.size());
  if (plain_.size() < slots.size() * lanes) {
    plain_.resize(slots.size() * lanes);
    stepped_.resize(slots.size() * lanes);
  }
  table_->edit_rows(slots, rows_.data(), /*in_cache=*/true);
  turns_.clear();
  if (!type_->motions.empty()) take_turns(values);
  with_lane_count(lanes, [&](auto each) {
    take_residuals(std::span{rows_.data(), slots.size()}, values, each, plain_.data(),
                   stepped_.data());
  });
}

void ColumnBlock::take_turns(const std::int64_t* values) {
  const std::size_t count = slots_.size();
  const std::size_t lanes = table_->lanes();
  unturned_.resize(count * lanes);
  can_turn_.assign(lanes, false);
  for (const Motion& motion : type_->motions) {
    if (!has_turns(motion, *type_)) continue;
    for (std::size_t lane = motion.first_lane; lane < motion.first_lane + motion.lanes; ++lane) {
      for (std::size_t i = 0; i < count && !can_turn_[lane]; ++i) {
        unturned_[lane * count + i] =
            fold_sign(wrapping_subtract(values[i * lanes + lane], rows_[i][lane]));
      }
      can_turn_[lane] = true;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t turns = turns_between(motion, *type_, rows_[i], values + i * lanes);
      turns_.push_back(turns);
      if (turns != 0) turn_row(motion, *type_, turns, rows_[i]);
    }
  }
}

}  // namespace tickwire::detail
