#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <vector>

#include "columns/newest_lanes.hpp"
#include "tickwire/detail/change_queue.hpp"

namespace tickwire::detail {

/// The lanes at the render time. A tick does not say which values it has replaced, so this keeps a
/// copy of them all, as exact lanes.
class GlidingLanes final : public LaneSource {
 public:
  GlidingLanes(const Standpoint& standpoint, const Part& part);

  void follow(const ShownTick& tick) override;
  std::size_t size() const override { return ids_.size(); }
  bool contains(EntityId id) const override { return row_of(id) != no_row; }
  void each_block(const Visit& visit) override;
  LaneRows row(EntityId id) override;

 private:
  static constexpr std::uint32_t no_row = std::numeric_limits<std::uint32_t>::max();

  std::size_t lanes() const { return type_.lanes.size(); }
  std::uint32_t row_of(EntityId id) const {
    const std::uint32_t row =
        id.index() < row_by_index_.size() ? row_by_index_[id.index()] : no_row;
    return row != no_row && ids_[row] == id ? row : no_row;
  }
  void write_column(const ShownTick& tick, const ChangeLog::Column& column);
  void copy_from(const ShownTick& tick, EntityId id);
  void remember(const ShownTick& tick, std::uint32_t row);
  std::uint32_t append(EntityId id);
  void erase(EntityId id);
  void put(std::uint32_t row, const std::int64_t* lanes);
  void read(std::size_t row, std::int64_t* out) const;

  const Standpoint& standpoint_;
  NewestLanes newest_;
  WireSchema schema_;
  Part part_;
  const WireType& type_;
  std::vector<EntityId> ids_;
  std::vector<std::int64_t> rows_;
  std::vector<std::uint32_t> row_by_index_;
  ChangeQueue changes_;
  // For each change in that queue, the lanes that it replaced.
  std::deque<std::int64_t> replaced_;
  std::vector<std::int64_t> block_;
};

}  // namespace tickwire::detail
