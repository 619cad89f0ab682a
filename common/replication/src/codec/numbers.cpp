#include "codec/numbers.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>

#include "codec/column_format.hpp"
#include "codec/residuals.hpp"

namespace tickwire::detail {
namespace {

constexpr unsigned width_order = 1;

template <class Number>
using Scratch = boost::container::small_vector<Number, 64>;

unsigned width_of(std::uint64_t value) { return static_cast<unsigned>(std::bit_width(value)); }

unsigned read_width(BitReader& in) {
  return static_cast<unsigned>(read_below(in, width_order, 65, "has a number of over 64 bits"));
}

}  // namespace

void write_number(BitString& out, std::uint64_t value) {
  const unsigned width = width_of(value);
  out.code(width, width_order);
  if (width > 1) out.bits(value, width - 1);
}

void write_signed(BitString& out, std::int64_t value) { write_number(out, fold_sign(value)); }

void write_numbers(BitString& out, std::span<const std::int64_t> values) {
  if (values.size() == 1) return write_signed(out, values[0]);
  const auto [least, most] = std::ranges::minmax(values);
  const unsigned width = width_of(static_cast<std::uint64_t>(wrapping_subtract(most, least)));
  const std::size_t start = out.size();
  const auto write_range = [&, from = least] {
    out.flag(true);
    write_signed(out, from);
    out.code(width, width_order);
  };
  write_range();
  const std::size_t fixed_end = out.size() + width * values.size();
  out.truncate(start);

  Scratch<std::uint64_t> folded(values.size(), boost::container::default_init);
  std::ranges::transform(values, folded.data(), fold_sign);
  const Residuals residuals(folded.data(), folded.size());
  out.flag(false);
  out.write(most_residual_bytes(values.size()), [&](BitWriter& bits) {
    write_residuals(bits, residuals, count_nonzero(residuals), Sample(residuals));
  });
  if (out.size() < fixed_end) return;

  out.truncate(start);
  write_range();
  out.write(8 * values.size(), [&, from = least](BitWriter& bits) {
    for (const std::int64_t value : values) {
      bits.wide_bits(static_cast<std::uint64_t>(wrapping_subtract(value, from)), width);
    }
  });
}

void write_series(BitString& out, std::span<const std::int64_t> values,
                  std::span<const std::int64_t> differences) {
  if (values.size() == 1) return write_signed(out, differences[0]);
  const std::size_t start = out.size();
  const auto attempt = [&](bool relative) {
    out.truncate(start);
    out.flag(relative);
    write_numbers(out, relative ? differences : values);
    return out.size();
  };
  const std::size_t relative_end = attempt(true);
  if (attempt(false) > relative_end) attempt(true);
}

void write_series(BitString& out, std::span<const std::int64_t> values) {
  Scratch<std::int64_t> differences(values.size(), boost::container::default_init);
  for (std::size_t i = 0; i < values.size(); ++i) {
    differences[i] = wrapping_subtract(values[i], i == 0 ? 0 : values[i - 1]);
  }
  write_series(out, values, {differences.data(), differences.size()});
}

std::uint64_t read_number(BitReader& in) {
  const unsigned width = read_width(in);
  const std::uint64_t value =
      width == 0 ? 0 : (std::uint64_t{1} << (width - 1)) | in.wide_bits(width - 1);
  if (in.overrun()) refuse_column("is cut short");
  return value;
}

std::int64_t read_signed(BitReader& in) { return unfold_sign(read_number(in)); }

void read_numbers(BitReader& in, std::span<std::int64_t> values) {
  if (values.size() == 1) {
    values[0] = read_signed(in);
  } else if (in.flag()) {
    const std::int64_t least = read_signed(in);
    const unsigned width = read_width(in);
    for (std::int64_t& value : values) {
      value = wrapping_add(least, static_cast<std::int64_t>(in.wide_bits(width)));
    }
  } else {
    const std::span residuals(reinterpret_cast<std::uint64_t*>(values.data()), values.size());
    read_residuals(in, residuals);
    std::ranges::transform(residuals, values.begin(), unfold_sign);
  }
  if (in.overrun()) refuse_column("is cut short");
}

bool read_values_or_differences(BitReader& in, std::span<std::int64_t> numbers) {
  const bool relative = numbers.size() == 1 || in.flag();
  read_numbers(in, numbers);
  return relative;
}

void read_series(BitReader& in, std::span<std::int64_t> values) {
  if (!read_values_or_differences(in, values)) return;
  for (std::size_t i = 1; i < values.size(); ++i)
    values[i] = wrapping_add(values[i], values[i - 1]);
}

}  // namespace tickwire::detail
