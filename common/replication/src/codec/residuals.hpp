// A column of unsigned numbers that are mostly small, as dense or sparse Exp-Golomb codes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "replication/codec/bit_stream.hpp"

namespace tickwire::detail {

using Residuals = std::span<const std::uint64_t>;

/// Choices are made from a sample: any choice is correct, and the best is seldom missed.
class Sample {
 public:
  static constexpr std::size_t capacity = 64;

  static std::size_t stride(std::size_t count) { return count / (12 + count / 32) + 1; }

  Sample() = default;
  explicit Sample(Residuals all) {
    for (std::size_t i = 0, step = stride(all.size()); i < all.size(); i += step) add(all[i]);
  }

  void add(std::uint64_t value) {
    if (size_ == capacity) return;
    values_[size_++] = value;
    width_ += floor_log2(value) + (value != 0 ? 1 : 0);
  }
  /// The sum of the values' bit widths.
  std::size_t width() const { return width_; }
  Residuals values() const { return {values_.data(), size_}; }

 private:
  std::array<std::uint64_t, capacity> values_;
  std::size_t size_ = 0;
  std::size_t width_ = 0;
};

/// The order of the code that suits them.
unsigned order_for(const Sample& sample);
std::size_t count_nonzero(Residuals values);

/// The most bytes that `write_residuals` takes.
constexpr std::size_t most_residual_bytes(std::size_t count) {
  return (count + 2) * 2 * longest_code_bytes;
}
void write_residuals(BitWriter& out, Residuals residuals, std::size_t nonzero,
                     const Sample& sample);
/// Throws if they are malformed.
void read_residuals(BitReader& in, std::span<std::uint64_t> residuals);

/// Throws "a packed column " and the `problem`.
[[noreturn]] void refuse_column(const char* problem);
std::uint64_t read_below(BitReader& in, unsigned order, std::uint64_t limit, const char* problem);
unsigned read_order(BitReader& in);

}  // namespace tickwire::detail
