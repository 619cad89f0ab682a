#include "replication/send/row_scanner.hpp"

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

}  // namespace

RowScanner::RowScanner(std::size_t types)
    : component_bits_(types), block_slots_(block_rows + batch_rows) {
  for (const Format format : all_formats) {
    writers_[format] = SectionWriter::make(format, component_bits_);
  }
}

void RowScanner::scan(Channel& channel, std::size_t position, std::span<const Slot> slots,
                      const RowSource& source, Formats formats, Findings& found) {
  Table& table = channel.group.tables()[position];
  block_lanes_.resize(std::max(block_lanes_.size(), block_slots_.size() * table.lanes()));
  for (block_size_ = 0; !slots.empty();) {
    const std::size_t count = std::min(batch_rows, slots.size());
    scan_batch(channel, table, slots.first(count), source, found);
    slots = slots.subspan(count);
    if (block_size_ < (slots.empty() ? 1 : block_rows)) continue;

    const std::span<const Slot> changed(block_slots_.data(), std::exchange(block_size_, 0));
    block_.take(channel.group, position, changed, block_lanes_.data());
    to_writers(formats, [&](SectionWriter& out, Format) { out.columns(channel.group, block_); });
    found.any = true;
    if (found.lists_slots) found.slots.insert(found.slots.end(), changed.begin(), changed.end());
  }
}

void RowScanner::scan_batch(Channel& channel, Table& table, std::span<const Slot> slots,
                            const RowSource& source, Findings& found) {
  const std::size_t lanes = table.lanes();
  std::array<const std::int64_t*, batch_rows> rows;
  table.find_rows(slots, rows.data());
  std::int64_t* kept = block_lanes_.data() + block_size_ * lanes;
  source.read(channel, table, slots, kept);

  // A row whose rest has changed takes its lanes along, and so has nothing left for the columns.
  for (std::size_t i = 0; table.has_rest() && i < slots.size(); ++i) {
    const std::string_view rest = source.rest(channel, table, slots[i], rest_);
    if (rest == table.rest(slots[i])) continue;
    found.edits.push_back(
        {slots[i], table.part(),
         PartChange::Before{{rows[i], rows[i] + 2 * lanes}, std::string(table.rest(slots[i]))}});
    table.set(slots[i], kept + i * lanes, rest);
    found.any = true;
    if (found.lists_slots) found.slots.push_back(slots[i]);
  }

  block_size_ += with_lane_count(lanes, [&](auto count) {
    return keep_changed(slots, rows.data(), count, kept, block_slots_.data() + block_size_);
  });
}

}  // namespace tickwire::detail
