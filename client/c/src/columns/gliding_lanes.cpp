#include "columns/gliding_lanes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/view/far_entities.hpp"
#include "replication/state/sampling.hpp"
#include "schema/wire/lane_blend.hpp"

namespace tickwire::detail {
namespace {

// As many ticks as an Interpolation keeps by default.
constexpr double longest_history = 64;

}  // namespace

GlidingLanes::GlidingLanes(const Standpoint& standpoint, const Part& part)
    : standpoint_(standpoint),
      newest_(standpoint, part),
      schema_(standpoint.state().schema()),
      part_(part),
      type_(schema_.types()[part.type]),
      changes_(standpoint.tick, sampling_period(type_.rate, standpoint.tick_rate)),
      block_(column_block * lanes()) {
  newest_.each_block([this](std::span<const EntityId> ids, const LaneRows& rows) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!contains(ids[i])) put(append(ids[i]), rows.first + i * rows.stride);
    }
  });
}

// Columns come first. They have the values of their moment, and all else those of the tick's end.
void GlidingLanes::follow(const ShownTick& tick) {
  const ChangeLog& log = tick.log;
  for (const ChangeLog::Removed& gone : log.removed) erase(gone.id);
  for (const ChangeLog::Column& column : log.columns) {
    if (column.part == part_) write_column(tick, column);
  }
  for (const EntityId id : log.created) copy_from(tick, id);
  for (const ChangeLog::Change& change : log.changes) {
    if (change.part == part_) copy_from(tick, change.id);
  }

  // The render time goes back only for a jump, which forgets the past anyway.
  const double behind = std::ceil(static_cast<double>(log.tick) - standpoint_.render_time);
  const auto history = static_cast<std::uint64_t>(std::clamp(behind + 1, 1.0, longest_history));
  const std::size_t expired =
      changes_.end_tick(tick.timing, sampling_period(type_.rate, tick.tick_rate), history);
  replaced_.erase(replaced_.begin(),
                  replaced_.begin() + static_cast<std::ptrdiff_t>(expired * lanes()));
}

void GlidingLanes::write_column(const ShownTick& tick, const ChangeLog::Column& column) {
  const std::int64_t* values = tick.log.column_lanes.data() + column.first_lane;
  for (const EntityId id : std::span(tick.log.column_ids).subspan(column.first, column.count)) {
    if (const std::uint32_t row = row_of(id); row != no_row) {
      remember(tick, row);
      put(row, values);
    }
    values += lanes();
  }
}

void GlidingLanes::copy_from(const ShownTick& tick, EntityId id) {
  if (!newest_.contains(id)) return erase(id);
  std::uint32_t row = row_of(id);
  if (row == no_row) {
    row = append(id);
    changes_.forget(tick.log.tick, id, is_in_far_cell(tick.state, tick.log, id));
  } else {
    remember(tick, row);
  }
  put(row, newest_.row(id).first);
}

void GlidingLanes::remember(const ShownTick& tick, std::uint32_t row) {
  const std::int64_t* old = rows_.data() + row * lanes();
  for (std::size_t lane = 0; lane < lanes(); ++lane) replaced_.push_back(old[lane]);
  changes_.add(tick.timing, ids_[row], is_in_far_cell(tick.state, tick.log, ids_[row]));
}

std::uint32_t GlidingLanes::append(EntityId id) {
  if (id.index() >= row_by_index_.size()) row_by_index_.resize(std::size_t{id.index()} + 1, no_row);
  rows_.resize(rows_.size() + lanes());
  ids_.push_back(id);
  return row_by_index_[id.index()] = static_cast<std::uint32_t>(ids_.size() - 1);
}

void GlidingLanes::erase(EntityId id) {
  const std::uint32_t row = row_of(id);
  if (row == no_row) return;
  const std::size_t last = ids_.size() - 1;
  if (row != last)
    std::copy_n(rows_.data() + last * lanes(), lanes(), rows_.data() + row * lanes());
  ids_[row] = ids_[last];
  row_by_index_[ids_[row].index()] = row;
  row_by_index_[id.index()] = no_row;
  ids_.pop_back();
  rows_.resize(last * lanes());
}

void GlidingLanes::put(std::uint32_t row, const std::int64_t* lanes) {
  std::int64_t* out = rows_.data() + row * type_.lanes.size();
  for (const Lane& lane : type_.lanes) *out++ = exact_lane_of(lane, *lanes++);
}

void GlidingLanes::read(std::size_t row, std::int64_t* out) const {
  const auto [from, to, fraction, ticks] =
      changes_.locate(ids_[row], standpoint_.render_time, standpoint_.tick);
  const auto copy = [&](std::optional<std::size_t> change, std::int64_t* into) {
    if (change) {
      std::copy_n(replaced_.begin() + static_cast<std::ptrdiff_t>(*change * lanes()), lanes(),
                  into);
    } else {
      std::copy_n(rows_.data() + row * lanes(), lanes(), into);
    }
  };
  if (!from || fraction == 0) return copy(from, out);
  std::array<std::int64_t, max_lanes> first;
  std::array<std::int64_t, max_lanes> last;
  copy(from, first.data());
  copy(to, last.data());
  blend_lanes(type_, first.data(), last.data(), fraction, ticks, out);
}

void GlidingLanes::each_block(const Visit& visit) {
  for (std::size_t first = 0; first < ids_.size(); first += column_block) {
    const std::size_t count = std::min(column_block, ids_.size() - first);
    for (std::size_t i = 0; i < count; ++i) read(first + i, block_.data() + i * lanes());
    visit(std::span(ids_).subspan(first, count), {block_.data(), lanes(), LaneForm::exact});
  }
}

LaneRows GlidingLanes::row(EntityId id) {
  read(row_of(id), block_.data());
  return {block_.data(), lanes(), LaneForm::exact};
}

}  // namespace tickwire::detail
