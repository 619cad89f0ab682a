#include "c/columns/mirror_column.hpp"

#include <algorithm>
#include <array>

#include "c/api/border.hpp"
#include "columns/gliding_lanes.hpp"
#include "columns/newest_lanes.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {

Part component_named(const WireSchema& schema, std::string_view label) {
  auto [type, name] = parse_component_label(label);
  return {schema.require(TypeKind::component, type), std::move(name), {}};
}

MirrorColumn::MirrorColumn(std::string component, RowLayout layout, bool smooth,
                           const EntityIndex& index, const Standpoint& standpoint)
    : component_(std::move(component)),
      layout_(std::move(layout)),
      smooth_(smooth),
      index_(index),
      standpoint_(standpoint) {}

void MirrorColumn::rethrow_with_name() const try { throw; } catch (const StatusError&) {
  throw;
} catch (const Error& error) {
  throw Error("column " + quote(component_) + ": " + error.what());
}

void MirrorColumn::start() try {
  lanes_.reset();
  heirs_.reset();
  const WireSchema& schema = standpoint_.state().schema();
  part_ = component_named(schema, component_);
  layout_.bind(schema, part_.type);
  if (smooth_) {
    lanes_ = std::make_unique<GlidingLanes>(standpoint_, part_);
  } else {
    lanes_ = std::make_unique<NewestLanes>(standpoint_, part_);
  }
} catch (...) {
  rethrow_with_name();
}

void MirrorColumn::follow(const ShownTick& tick) {
  const ChangeLog& log = tick.log;
  if (tick.replaced) {
    try {
      fault_.reset();
      start();
    } catch (const Error& error) {
      fault_ = error.what();
    }
  } else if (lanes_) {
    lanes_->follow(tick);
    const auto matters = [this](const ChangeLog::Change& change) {
      return change.part == part_ || change.part.key == is_a;
    };
    if (!log.created.empty() || !log.removed.empty() || std::ranges::any_of(log.changes, matters))
      heirs_.reset();
  }
}

void MirrorColumn::require_sound() const {
  if (fault_) throw_invalid(*fault_);
}

EntityId MirrorColumn::holder_of(EntityId id) const {
  return index_.holder(id, [this](EntityId each) { return lanes_->contains(each); });
}

const std::vector<EntityIndex::Heir>& MirrorColumn::heirs() {
  if (!heirs_) heirs_ = index_.heirs([this](EntityId id) { return lanes_->contains(id); });
  return *heirs_;
}

std::size_t MirrorColumn::size() {
  require_sound();
  return lanes_ ? lanes_->size() + heirs().size() : 0;
}

void MirrorColumn::write(std::span<const EntityId> ids, const LaneRows& lanes, void* rows) const {
  layout_.write(lanes, ids.size(), rows);
  const auto predicted = standpoint_.predicted.find(part_.type);
  if (!smooth_ || !part_.key.empty() || predicted == standpoint_.predicted.end()) return;
  const auto own = static_cast<std::size_t>(std::ranges::find(ids, standpoint_.me) - ids.begin());
  if (own == ids.size()) return;
  std::array<std::int64_t, max_lanes> drawn;
  std::copy_n(lanes.first + own * lanes.stride, lanes.stride, drawn.begin());
  for (const auto& [lane, value] : predicted->second) drawn[lane] = value;
  layout_.write({drawn.data(), 0, LaneForm::exact}, 1, byte_offset(rows, own * row_size()));
}

void MirrorColumn::read(tw_entity* ids, void* rows) try {
  if (!lanes_ || (ids == nullptr && rows == nullptr)) return;
  const auto add = [&](std::span<const EntityId> some, const LaneRows& lanes) {
    if (ids != nullptr) {
      for (const EntityId id : some) *ids++ = id.value();
    }
    if (rows == nullptr) return;
    write(some, lanes, rows);
    rows = byte_offset(rows, some.size() * row_size());
  };
  lanes_->each_block(std::cref(add));
  for (const auto& [id, holder] : heirs()) add({&id, 1}, lanes_->row(holder));
} catch (...) {
  rethrow_with_name();
}

void MirrorColumn::read_padded(tw_entity* ids, void* rows, std::size_t capacity) {
  const std::size_t count = size();
  const std::size_t first = lanes_ && holder_of(standpoint_.me) ? 0 : 1;
  std::size_t needed = 0;
  give_count(first + count, true, capacity, &needed);
  auto* bytes = static_cast<std::byte*>(rows);
  std::fill_n(ids, capacity, 0);
  std::fill_n(bytes, capacity * row_size(), std::byte{});
  read(ids + first, bytes + first * row_size());
  const auto own =
      first != 0
          ? 0
          : static_cast<std::size_t>(std::find(ids, ids + count, standpoint_.me.value()) - ids);
  if (own == 0) return;
  std::swap(ids[0], ids[own]);
  std::swap_ranges(bytes, bytes + row_size(), bytes + own * row_size());
}

bool MirrorColumn::read(EntityId id, void* row) {
  require_sound();
  const EntityId holder = lanes_ ? holder_of(id) : EntityId();
  try {
    if (holder) write({&id, 1}, lanes_->row(holder), row);
  } catch (...) {
    rethrow_with_name();
  }
  return static_cast<bool>(holder);
}

}  // namespace tickwire::detail
