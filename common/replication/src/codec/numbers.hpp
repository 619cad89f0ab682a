// The compact format's codes for one number, and for a column of any numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "replication/codec/bit_string.hpp"

namespace tickwire::detail {

/// Takes bits in proportion to the number's width, whatever that is.
void write_number(BitString& out, std::uint64_t value);
void write_signed(BitString& out, std::int64_t value);
/// In the way that takes the fewest bits. The reader must know how many there are: at least one.
void write_numbers(BitString& out, std::span<const std::int64_t> values);
/// The values, or else their differences from what the reader can predict.
void write_series(BitString& out, std::span<const std::int64_t> values,
                  std::span<const std::int64_t> differences);
/// The same, with each value as the prediction of the next.
void write_series(BitString& out, std::span<const std::int64_t> values);

// These throw if the bits are malformed or cut short.

std::uint64_t read_number(BitReader& in);
std::int64_t read_signed(BitReader& in);
void read_numbers(BitReader& in, std::span<std::int64_t> values);
/// Returns whether what it read is the differences.
bool read_values_or_differences(BitReader& in, std::span<std::int64_t> numbers);
void read_series(BitReader& in, std::span<std::int64_t> values);

}  // namespace tickwire::detail
