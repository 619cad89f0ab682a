#include "replication/send/delta_encoder.hpp"

#include <algorithm>
#include <array>

#include "tickwire/encoding.hpp"

namespace tickwire::detail {
namespace {

// Rows are read a batch at a time, so that they are still in the first-level cache when they are
// compared. A block ends once it has enough rows to pay for its header.
constexpr std::size_t batch_rows = 256;
constexpr std::size_t block_rows = 256;
static_assert(block_rows + batch_rows <= max_block_rows);

// A burst, such as the first tick of a large world, should not hold on to its memory.
template <class Item>
void clear_list(std::vector<Item>& list) {
  list.clear();
  if (list.capacity() > 16384) list.shrink_to_fit();
}

// Closes up `values` over the rows that are as they were, lists the others' slots and counts them.
template <class Count>
std::size_t keep_changed(std::span<const Slot> slots, const std::int64_t* const* rows, Count lanes,
                         std::int64_t* values, Slot* kept_slots) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const std::int64_t* fresh = values + i * lanes;
    std::size_t same = 0;
    while (same < lanes && rows[i][same] == fresh[same]) ++same;
    if (same == lanes) continue;
    for (std::size_t lane = 0; kept != i && lane < lanes; ++lane) {
      values[kept * lanes + lane] = fresh[lane];
    }
    kept_slots[kept++] = slots[i];
  }
  return kept;
}

}  // namespace

template <class Write>
void DeltaEncoder::to_each_writer(const Write& write) {
  if (demand_.packed) write(packed_);
  if (demand_.plain) write(plain_);
}

void DeltaEncoder::encode(Channel& channel, Demand demand, bool checksum_due) {
  demand_ = demand;
  changed_ = !channel.destroyed.empty() || !channel.departed.empty() || !channel.entered.empty() ||
             !channel.changed.empty();
  Group& group = channel.group;
  to_each_writer([&](SectionWriter& out) {
    out.begin(group);
    out.destroyed(channel.destroyed);
    out.departed(channel.departed);
    for (const Slot slot : channel.entered) out.entered(slot);
    for (const auto& [slot, part] : channel.changed) out.changed(slot, part);
  });
  clear_list(channel.destroyed);
  clear_list(channel.departed);
  clear_list(channel.entered);
  clear_list(channel.changed);

  if (changed_) group.prune();
  for (std::size_t position = 0; position < group.tables().size(); ++position) {
    if (group.tables()[position].has_marks()) scan_table(group, position);
  }
  packed_.packed(columns_.bytes());
  columns_.clear();

  channel.unchecked = channel.unchecked || changed_;
  if (channel.unchecked && checksum_due) {
    to_each_writer([](SectionWriter& out) { out.checksum(); });
    channel.unchecked = false;
  }
  if (demand.packed) packed_.finish(channel.delta[static_cast<int>(Encoding::packed)]);
  if (demand.plain) plain_.finish(channel.delta[static_cast<int>(Encoding::plain)]);
}

void DeltaEncoder::scan_table(Group& group, std::size_t position) {
  Table& table = group.tables()[position];
  const Pool& pool = routes_.pool(table.part());
  block_slots_.resize(block_rows + batch_rows);
  block_lanes_.resize(std::max(block_lanes_.size(), block_slots_.size() * table.lanes()));
  const std::span<const Slot> marked = table.take_marks(marked_);
  for (std::size_t first = 0; first < marked.size(); first += batch_rows) {
    scan_rows(group, table, pool,
              marked.subspan(first, std::min(batch_rows, marked.size() - first)));
    if (block_size_ >= block_rows) write_block(table, position);
  }
  if (block_size_ > 0) write_block(table, position);
}

void DeltaEncoder::scan_rows(Group& group, Table& table, const Pool& pool,
                             std::span<const Slot> slots) {
  const Encoder& encoder = routes_.encoder(table.part().type);
  const std::size_t lanes = table.lanes();
  const EntityId* const ids = group.ids().data();
  std::array<const void*, batch_rows> objects;
  std::array<const std::int64_t*, batch_rows> rows;
  table.find_rows(slots, rows.data());
  for (std::size_t i = 0; i < slots.size(); ++i) objects[i] = pool.find(ids[slots[i]].index());
  for (std::size_t i = 0; i < slots.size(); ++i) fetch_early(objects[i]);
  std::int64_t* kept = block_lanes_.data() + block_size_ * lanes;
  encoder.read_lanes(objects.data(), slots.size(), kept);

  // A row whose rest has changed is sent whole, and so has nothing left for the columns.
  for (std::size_t i = 0; table.has_rest() && i < slots.size(); ++i) {
    rest_.clear();
    encoder.write_rest(objects[i], rest_);
    if (rest_ == table.rest(slots[i])) continue;
    table.set(slots[i], kept + i * lanes, rest_);
    to_each_writer([&](SectionWriter& out) { out.changed(slots[i], table); });
    changed_ = true;
  }

  block_size_ += with_lane_count(lanes, [&](auto count) {
    return keep_changed(slots, rows.data(), count, kept, block_slots_.data() + block_size_);
  });
}

void DeltaEncoder::write_block(Table& table, std::size_t position) {
  const std::span<const Slot> slots(block_slots_.data(), std::exchange(block_size_, 0));
  changed_ = true;
  if (demand_.packed) {
    const std::size_t before = columns_.bytes().size();
    columns_.write(table, position, slots, block_lanes_.data());
    component_bytes_[table.part().type] += columns_.bytes().size() - before;
    if (columns_.bytes().size() >= frame_target_bytes) {
      packed_.packed(columns_.bytes());
      columns_.clear();
    }
  } else {
    advance_rows(table, slots, block_lanes_.data());
  }
  if (demand_.plain) {
    for (const Slot slot : slots) plain_.changed(slot, table);
  }
}

}  // namespace tickwire::detail
