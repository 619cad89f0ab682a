#include <algorithm>
#include <array>

#include "codec/bit_stream.hpp"
#include "codec/column_format.hpp"
#include "replication/codec/column_codec.hpp"

namespace tickwire::detail {
namespace {

using Numbers = std::span<const std::uint64_t>;

// Choices are made from a sample: any choice is correct, and the best is seldom missed.
class Sample {
 public:
  static constexpr std::size_t capacity = 64;

  static std::size_t stride(std::size_t count) { return count / (12 + count / 32) + 1; }

  Sample() = default;
  explicit Sample(Numbers all) {
    for (std::size_t i = 0, step = stride(all.size()); i < all.size(); i += step) add(all[i]);
  }

  void add(std::uint64_t value) {
    if (size_ == capacity) return;
    values_[size_++] = value;
    width_ += floor_log2(value) + (value != 0 ? 1 : 0);
  }
  /// The sum of the values' bit widths.
  std::size_t width() const { return width_; }
  Numbers values() const { return {values_.data(), size_}; }

 private:
  std::array<std::uint64_t, capacity> values_;
  std::size_t size_ = 0;
  std::size_t width_ = 0;
};

struct Order {
  unsigned order = 0;
  std::size_t bits = 0;
};

Order cost_at(Numbers values, unsigned order) {
  std::size_t zeros = 0;
  for (const std::uint64_t value : values) zeros += floor_log2((value >> order) + 1);
  return {order, 2 * zeros + values.size() * (order + 1)};
}

// The cost is close to convex in the order, so walk downhill from the mean width.
Order best_order(const Sample& sample) {
  const Numbers values = sample.values();
  if (values.empty()) return {};
  const auto start = std::min(static_cast<unsigned>(sample.width() / values.size()), 63U);
  Order best = cost_at(values, start);
  while (best.order > 0) {
    const Order lower = cost_at(values, best.order - 1);
    if (lower.bits > best.bits) break;
    best = lower;
  }
  while (best.order >= start && best.order < 63) {
    const Order higher = cost_at(values, best.order + 1);
    if (higher.bits >= best.bits) break;
    best = higher;
  }
  return best;
}

void write_dense(BitWriter& out, Numbers residuals, unsigned order) {
  out.flag(false);
  out.code(order, 0);
  out.codes(residuals, order);
}

void write_sparse(BitWriter& out, Numbers residuals, std::size_t nonzero) {
  out.flag(true);
  out.code(nonzero, 0);
  if (nonzero == 0) return;
  Sample sample;
  for (std::size_t i = 0; i < residuals.size() && sample.values().size() < 32; ++i) {
    if (residuals[i] != 0) sample.add(residuals[i] - 1);
  }
  const unsigned order = best_order(sample).order;
  const unsigned gap_order = sparse_gap_order(residuals.size(), nonzero);
  out.code(order, 0);
  for (std::size_t i = 0, next = 0; i < residuals.size(); ++i) {
    if (residuals[i] == 0) continue;
    out.code(i - next, gap_order);
    out.code(residuals[i] - 1, order);
    next = i + 1;
  }
}

void write_column(BitWriter& out, Numbers residuals, std::size_t nonzero, const Sample& sample) {
  if (nonzero * 5 <= residuals.size()) return write_sparse(out, residuals, nonzero);
  const Order dense = best_order(sample);
  // Leaving zeros out costs about 1 bit a value and 2 a zero, so it pays only among long values.
  if (nonzero < residuals.size() && dense.bits > 3 * sample.values().size()) {
    Sample rest;
    for (const std::uint64_t value : sample.values()) {
      if (value != 0) rest.add(value - 1);
    }
    const std::size_t gaps = 2 * sample.values().size() - rest.values().size();
    if (best_order(rest).bits + gaps + 8 < dense.bits) {
      return write_sparse(out, residuals, nonzero);
    }
  }
  write_dense(out, residuals, dense.order);
}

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
  const unsigned order = best_order(gaps).order;
  out.code(order, 0);
  for (const Slot slot : slots) {
    out.code(slot - next, order);
    next = slot + 1;
  }
}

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

// Without a comparison, which the portable vector instructions lack for 64 bits.
std::size_t count_nonzero(Numbers values) {
  std::uint64_t count = 0;
  for (const std::uint64_t value : values) count += (value | (0 - value)) >> 63U;
  return count;
}

}  // namespace

void advance_rows(Table& table, std::span<const Slot> slots, const std::int64_t* values) {
  const std::size_t lanes = table.lanes();
  for (const Slot slot : slots) {
    std::int64_t* row = table.edit(slot);
    for (std::size_t lane = 0; lane < lanes; ++lane, ++values) {
      row[lanes + lane] = wrapping_subtract(*values, row[lane]);
      row[lane] = *values;
    }
  }
}

void ColumnWriter::write(Table& table, std::size_t position, std::span<const Slot> slots,
                         const std::int64_t* values) {
  const std::size_t count = slots.size();
  const std::size_t lanes = table.lanes();
  const std::size_t room = bits_ / 8 + (count + 4) * (lanes + 1) * 2 * longest_code_bytes;
  if (bytes_.size() < room) bytes_.resize(room);
  if (rows_.size() < count) rows_.resize(count);
  if (plain_residuals_.size() < count * lanes) {
    plain_residuals_.resize(count * lanes);
    step_residuals_.resize(count * lanes);
  }

  BitWriter out(bytes_.data(), bits_);
  out.flag(true);
  out.code(position - position_, 0);
  write_slots(out, table, slots, position == position_ ? next_slot_ : 0);
  position_ = position;
  next_slot_ = slots.back() + 1;

  table.edit_rows(slots, rows_.data());
  with_lane_count(lanes, [&](auto each) {
    take_residuals(std::span{rows_.data(), count}, values, each, plain_residuals_.data(),
                   step_residuals_.data());
  });
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint64_t* const plain = plain_residuals_.data() + lane * count;
    const std::uint64_t* const stepped = step_residuals_.data() + lane * count;
    const std::size_t plain_nonzero = count_nonzero({plain, count});
    const std::size_t stepped_nonzero = plain_nonzero == 0 ? 0 : count_nonzero({stepped, count});
    out.flag(plain_nonzero != 0);
    if (plain_nonzero == 0) continue;

    const Sample plain_sample({plain, count});
    const Sample stepped_sample({stepped, count});
    const std::size_t sampled = plain_sample.values().size();
    const bool use_step = stepped_sample.width() * count + stepped_nonzero * sampled <
                          plain_sample.width() * count + plain_nonzero * sampled;
    out.flag(use_step);
    if (use_step) {
      write_column(out, {stepped, count}, stepped_nonzero, stepped_sample);
    } else {
      write_column(out, {plain, count}, plain_nonzero, plain_sample);
    }
  }
  bits_ = out.position();
}

std::string_view ColumnWriter::bytes() const {
  return {reinterpret_cast<const char*>(bytes_.data()), (bits_ + 7) / 8};
}

void ColumnWriter::clear() {
  bits_ = 0;
  position_ = 0;
  next_slot_ = 0;
}

}  // namespace tickwire::detail
