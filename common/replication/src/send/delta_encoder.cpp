#include "replication/send/delta_encoder.hpp"

#include <algorithm>
#include <array>

namespace tickwire::detail {
namespace {

// Rows are read a batch at a time, so that they are still in the first-level cache when they are
// compared. A block ends once it has enough rows to pay for its header.
constexpr std::size_t batch_rows = RowSource::batch_rows;
constexpr std::size_t block_rows = 256;
static_assert(block_rows + batch_rows <= max_block_rows);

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

void stamp_shapes(const Channel& channel, Channel::History& history) {
  ++history.version;
  const auto stamp = [&](Slot slot) { history.shapes.stamp(slot, history.version); };
  for (const Occupant& gone : channel.destroyed) stamp(gone.slot);
  for (const Occupant& gone : channel.departed) stamp(gone.slot);
  for (const Slot slot : channel.entered) stamp(slot);
  for (const PartChange& change : channel.changed) stamp(change.slot);
}

void stamp_values(Channel& channel, const Table& table, std::span<const Slot> slots) {
  if (!channel.history) return;
  ChangeStamps& stamps = channel.history->values[table.part().type];
  for (const Slot slot : slots) stamps.stamp(slot, channel.history->version);
}

}  // namespace

DeltaEncoder::DeltaEncoder(const WireSchema& schema) : component_bits_(schema.types().size()) {
  for (const Format format : all_formats) {
    writers_[format] = SectionWriter::make(format, component_bits_);
  }
}

template <class Write>
void DeltaEncoder::to_each_writer(const Write& write) {
  for (const Format format : all_formats) {
    if (options_.formats[format]) write(*writers_[format]);
  }
}

void DeltaEncoder::encode(Channel& channel, RowSource& source, const Options& options) {
  options_ = options;
  Group& group = channel.group;
  if (channel.history) stamp_shapes(channel, *channel.history);
  if (channel.has_turnover || !channel.changed.empty()) {
    channel.unchecked = true;
    group.prune();
    to_each_writer([&](SectionWriter& out) { out.changed(group, channel.changed); });
  }
  channel.awaits_sample = false;
  for (std::size_t position = 0; position < group.tables().size(); ++position) {
    const Table& table = group.tables()[position];
    if (!table.has_marks()) continue;
    if (options.resting != nullptr && is_resting(*options.resting, table)) {
      channel.awaits_sample = true;
    } else {
      scan_table(channel, source, position);
    }
  }
  if (!edits_.empty()) {
    channel.unchecked = true;
    to_each_writer([&](SectionWriter& out) { out.changed(group, edits_); });
    edits_.clear();
  }
  if (channel.unchecked && options.checksum_due) {
    to_each_writer([&](SectionWriter& out) { out.checksum(group.checksum()); });
    channel.unchecked = false;
  }
  for (const Format format : all_formats) {
    if (options.formats[format]) writers_[format]->finish(channel.delta[format]);
  }
}

void DeltaEncoder::scan_table(Channel& channel, RowSource& source, std::size_t position) {
  Table& table = channel.group.tables()[position];
  block_slots_.resize(block_rows + batch_rows);
  block_lanes_.resize(std::max(block_lanes_.size(), block_slots_.size() * table.lanes()));
  const std::span<const Slot> marked = table.take_marks(marked_);
  for (std::size_t first = 0; first < marked.size(); first += batch_rows) {
    scan_rows(channel, source, position,
              marked.subspan(first, std::min(batch_rows, marked.size() - first)));
    if (block_size_ >= block_rows) write_block(channel, position);
  }
  if (block_size_ > 0) write_block(channel, position);
  if (options_.lists_rows) channel.changed_rows.push_back({position, channel.changed_ids.size()});
}

void DeltaEncoder::scan_rows(Channel& channel, RowSource& source, std::size_t position,
                             std::span<const Slot> slots) {
  Table& table = channel.group.tables()[position];
  const std::size_t lanes = table.lanes();
  std::array<const std::int64_t*, batch_rows> rows;
  table.find_rows(slots, rows.data());
  std::int64_t* kept = block_lanes_.data() + block_size_ * lanes;
  source.read(channel, table, slots, kept);

  // A row whose rest has changed takes its lanes along, and so has nothing left for the columns.
  for (std::size_t i = 0; table.has_rest() && i < slots.size(); ++i) {
    const std::string_view rest = source.rest(i);
    if (rest == table.rest(slots[i])) continue;
    edits_.push_back(
        {slots[i], table.part(),
         PartChange::Before{{rows[i], rows[i] + 2 * lanes}, std::string(table.rest(slots[i]))}});
    table.set(slots[i], kept + i * lanes, rest);
    stamp_values(channel, table, slots.subspan(i, 1));
    if (options_.lists_rows) channel.changed_ids.push_back(channel.group.ids()[slots[i]]);
  }

  block_size_ += with_lane_count(lanes, [&](auto count) {
    return keep_changed(slots, rows.data(), count, kept, block_slots_.data() + block_size_);
  });
}

void DeltaEncoder::write_block(Channel& channel, std::size_t position) {
  const std::span<const Slot> slots(block_slots_.data(), std::exchange(block_size_, 0));
  channel.unchecked = true;
  block_.take(channel.group, position, slots, block_lanes_.data());
  to_each_writer([&](SectionWriter& out) { out.columns(channel.group, block_); });
  stamp_values(channel, block_.table(), slots);
  if (!options_.lists_rows) return;
  for (const Slot slot : slots) channel.changed_ids.push_back(channel.group.ids()[slot]);
}

}  // namespace tickwire::detail
