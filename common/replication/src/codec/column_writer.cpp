#include <algorithm>
#include <array>

#include "codec/column_format.hpp"
#include "codec/numbers.hpp"
#include "codec/residuals.hpp"
#include "replication/codec/column_codec.hpp"

namespace tickwire::detail {
namespace {

void write_slots(BitWriter& out, const Table& table, std::span<const Slot> slots, Slot next) {
  // Runs pay while they have four rows on average.
  std::array<std::uint16_t, max_block_rows / 4 + 1> ends;
  std::size_t runs = 0;
  const bool unbroken = slots.back() - slots.front() == slots.size() - 1;
  for (std::size_t i = 1; !unbroken && i < slots.size() && runs * 4 < slots.size(); ++i) {
    if (!table.adjacent(slots[i - 1], slots[i])) ends[runs++] = static_cast<std::uint16_t>(i);
  }
  ends[runs++] = static_cast<std::uint16_t>(slots.size());
  const bool as_runs = runs * 4 <= slots.size();
  out.flag(as_runs);
  out.code((as_runs ? runs : slots.size()) - 1, 0);
  if (as_runs) {
    for (std::size_t run = 0, begin = 0; run < runs; begin = ends[run++]) {
      out.code(slots[begin] - next, 0);
      out.code(ends[run] - begin - 1, run_length_order);
      next = slots[ends[run] - 1] + 1;
    }
    return;
  }
  Sample gaps;
  for (std::size_t i = 0, step = Sample::stride(slots.size()); i < slots.size(); i += step) {
    gaps.add(slots[i] - (i == 0 ? next : slots[i - 1] + 1));
  }
  const unsigned order = order_for(gaps);
  out.code(order, 0);
  for (const Slot slot : slots) {
    out.code(slot - next, order);
    next = slot + 1;
  }
}

// `stepped` is empty if the lane must not be predicted.
void write_lane(BitWriter& out, Residuals plain, Residuals stepped) {
  const Sample plain_sample(plain);
  const Sample stepped_sample(stepped);
  const std::size_t sampled = plain_sample.values().size();
  // Where all moves and the steps predict it well, the zeros would not change the choice.
  const bool is_steady = plain_sample.width() > 2 * (stepped_sample.width() + sampled);
  const std::size_t plain_nonzero =
      is_steady && !stepped.empty() ? plain.size() : count_nonzero(plain);
  out.flag(plain_nonzero != 0);
  if (plain_nonzero == 0) return;

  const std::size_t stepped_nonzero = count_nonzero(stepped);
  const bool use_step =
      !stepped.empty() && stepped_sample.width() * plain.size() + stepped_nonzero * sampled <
                              plain_sample.width() * plain.size() + plain_nonzero * sampled;
  out.flag(use_step);
  if (use_step) {
    write_residuals(out, stepped, stepped_nonzero, stepped_sample);
  } else {
    write_residuals(out, plain, plain_nonzero, plain_sample);
  }
}

}  // namespace

void ColumnWriter::write(const ColumnBlock& block, BitString& out) {
  const std::size_t count = block.slots_.size();
  const std::size_t lanes = block.table_->lanes();
  out.write(most_residual_bytes(count + 1), [&](BitWriter& bits) {
    bits.flag(true);
    bits.code(block.position_ - position_, 0);
    write_slots(bits, *block.table_, block.slots_, block.position_ == position_ ? next_slot_ : 0);
  });
  position_ = block.position_;
  next_slot_ = block.slots_.back() + 1;
  if (turns_ == Turns::present) write_turns(block, out);

  // A reader without turns has other steps in the lanes that can turn, so those predict nothing.
  const bool avoids_turns = turns_ == Turns::absent && !block.turns_.empty();
  out.write(lanes * most_residual_bytes(count + 1), [&](BitWriter& bits) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const auto column = [&](Residuals all) { return all.subspan(lane * count, count); };
      if (avoids_turns && block.can_turn_[lane]) {
        write_lane(bits, column(block.unturned_), {});
      } else {
        write_lane(bits, column(block.plain_), column(block.stepped_));
      }
    }
  });
}

void ColumnWriter::write_turns(const ColumnBlock& block, BitString& out) {
  const std::size_t count = block.slots_.size();
  for (std::size_t first = 0; first < block.turns_.size(); first += count) {
    const auto turns = std::span(block.turns_).subspan(first, count);
    const bool any = std::ranges::any_of(turns, [](std::int64_t each) { return each != 0; });
    out.flag(any);
    if (any) write_numbers(out, turns);
  }
}

}  // namespace tickwire::detail
