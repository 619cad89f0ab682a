#include "codec/residuals.hpp"

#include <algorithm>
#include <string>

#include "codec/column_format.hpp"

namespace tickwire::detail {
namespace {

struct Order {
  unsigned order = 0;
  std::size_t bits = 0;
};

Order cost_at(Residuals values, unsigned order) {
  std::size_t zeros = 0;
  for (const std::uint64_t value : values) zeros += floor_log2((value >> order) + 1);
  return {order, 2 * zeros + values.size() * (order + 1)};
}

// The cost is close to convex in the order, so walk downhill from the mean width.
Order best_order(const Sample& sample) {
  const Residuals values = sample.values();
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

void write_dense(BitWriter& out, Residuals residuals, unsigned order) {
  out.flag(false);
  out.code(order, 0);
  out.codes(residuals, order);
}

void write_sparse(BitWriter& out, Residuals residuals, std::size_t nonzero) {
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

}  // namespace

unsigned order_for(const Sample& sample) { return best_order(sample).order; }

// Without a comparison, which the portable vector instructions lack for 64 bits.
std::size_t count_nonzero(Residuals values) {
  std::uint64_t count = 0;
  for (const std::uint64_t value : values) count += (value | (0 - value)) >> 63U;
  return count;
}

void write_residuals(BitWriter& out, Residuals residuals, std::size_t nonzero,
                     const Sample& sample) {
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

void refuse_column(const char* problem) { throw Error(std::string("a packed column ") + problem); }

std::uint64_t read_below(BitReader& in, unsigned order, std::uint64_t limit, const char* problem) {
  const std::uint64_t value = in.code(order);
  if (value >= limit) refuse_column(problem);
  return value;
}

unsigned read_order(BitReader& in) {
  return static_cast<unsigned>(read_below(in, 0, 64, "has a code order above 63"));
}

void read_residuals(BitReader& in, std::span<std::uint64_t> residuals) {
  if (!in.flag()) return in.codes(residuals, read_order(in));
  constexpr const char* outside = "has a residual outside its block";
  std::ranges::fill(residuals, 0);
  const std::uint64_t nonzero = read_below(in, 0, residuals.size() + 1, outside);
  if (nonzero == 0) return;
  const unsigned order = read_order(in);
  const unsigned gap_order = sparse_gap_order(residuals.size(), nonzero);
  for (std::size_t i = 0, next = 0; i < nonzero; ++i, ++next) {
    next += read_below(in, gap_order, residuals.size() - next, outside);
    residuals[next] = in.code(order) + 1;
  }
}

}  // namespace tickwire::detail
