// Bits and Exp-Golomb codes, least significant bit first.
//
// The code of order k for v: let q = (v >> k) + 1 and z = floor(log2 q). Write z zeros, a one, the
// low k bits of v, and the low z bits of q.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <span>
#include <string_view>

#include "tickwire/error.hpp"

namespace tickwire::detail {

/// The most bits that one 8-byte access holds at any bit offset.
inline constexpr unsigned word_bits = 56;
/// No code is longer than this.
inline constexpr std::size_t longest_code_bytes = 17;

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) {
  return value & ((std::uint64_t{1} << count) - 1);
}

/// floor(log2(value)), and 0 for 0.
constexpr unsigned floor_log2(std::uint64_t value) {
  return 63U ^ static_cast<unsigned>(std::countl_zero(value | 1U));
}

struct BitCode {
  std::uint64_t bits;
  unsigned length;
};

/// The code of a value below 2^26, in an order up to 26.
constexpr BitCode short_code(std::uint64_t value, unsigned order) {
  const std::uint64_t shifted = value + (std::uint64_t{1} << order);
  const unsigned width = floor_log2(shifted);
  const unsigned zeros = width - order;
  return {(((shifted ^ (std::uint64_t{1} << width)) << 1U) | 1U) << zeros, zeros + 1 + width};
}

struct SmallCode {
  std::uint16_t bits;
  std::uint16_t length;
};

inline constexpr std::size_t small_values = 64;
/// By order and value. None is longer than 13 bits.
inline constexpr auto small_codes = [] {
  std::array<std::array<SmallCode, small_values>, 7> table{};
  for (unsigned order = 0; order < table.size(); ++order) {
    for (std::size_t value = 0; value < small_values; ++value) {
      const BitCode code = short_code(value, order);
      table[order][value] = {static_cast<std::uint16_t>(code.bits),
                             static_cast<std::uint16_t>(code.length)};
    }
  }
  return table;
}();

/// Writes to memory that has 8 bytes to spare past the last bit.
class BitWriter {
 public:
  /// Continues after the first `position` bits of `data`.
  BitWriter(unsigned char* data, std::size_t position)
      : begin_(data),
        at_(data + position / 8),
        fill_(position % 8),
        word_(low_bits(*at_, position % 8)) {}

  std::size_t position() const { return static_cast<std::size_t>(at_ - begin_) * 8 + fill_; }

  /// `value` must fit in `count` bits, and `count` in `word_bits`.
  void bits(std::uint64_t value, unsigned count) {
    word_ |= value << fill_;
    fill_ += count;
    boost::endian::store_little_u64(at_, word_);
    at_ += fill_ / 8;
    word_ >>= fill_ & ~7U;
    fill_ %= 8;
  }

  /// The low `count` bits of `value`, up to 64.
  void wide_bits(std::uint64_t value, unsigned count) {
    const unsigned first = std::min(count, 32U);
    bits(low_bits(value, first), first);
    bits(low_bits(value >> 32U, count - first), count - first);
  }

  void flag(bool value) { bits(value ? 1 : 0, 1); }

  void code(std::uint64_t value, unsigned order) {
    if ((value >> 26U) != 0 || order > 26) [[unlikely]] {
      *this = long_code(*this, value, order);
      return;
    }
    const BitCode whole = short_code(value, order);
    bits(whole.bits, whole.length);
  }

  void codes(std::span<const std::uint64_t> values, unsigned order) {
    BitWriter out = *this;
    std::size_t i = 0;
    // Four small codes fit in one store.
    for (; i + 4 <= values.size(); i += 4) {
      if (order >= small_codes.size() ||
          (values[i] | values[i + 1] | values[i + 2] | values[i + 3]) >= small_values) {
        for (std::size_t j = i; j < i + 4; ++j) out.code(values[j], order);
        continue;
      }
      BitCode joined{};
      for (std::size_t j = i; j < i + 4; ++j) {
        const SmallCode next = small_codes[order][values[j]];
        joined = {joined.bits | (std::uint64_t{next.bits} << joined.length),
                  joined.length + next.length};
      }
      out.bits(joined.bits, joined.length);
    }
    for (; i < values.size(); ++i) out.code(values[i], order);
    *this = out;
  }

 private:
  // By value, so that a writer in a hot loop can stay in registers.
  static BitWriter long_code(BitWriter out, std::uint64_t value, unsigned order) {
    const std::uint64_t quotient = (value >> order) + 1;
    const unsigned zeros = quotient == 0 ? 64 : floor_log2(quotient);
    out.wide_bits(0, zeros);
    out.flag(true);
    out.wide_bits(value, order);
    out.wide_bits(quotient, zeros);
    return out;
  }

  unsigned char* begin_;
  unsigned char* at_;
  unsigned fill_;
  std::uint64_t word_;
};

/// Reads untrusted bits. Past the end it sees zeros, which `overrun` and `code` both notice.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes)
      : data_(reinterpret_cast<const unsigned char*>(bytes.data())), size_(bytes.size()) {}

  std::size_t position() const { return position_; }
  bool overrun() const { return position_ > size_ * 8; }
  std::size_t bits_left() const { return overrun() ? 0 : size_ * 8 - position_; }
  /// Whether all that is left is the zeros that fill the last byte.
  bool at_padding() const { return bits_left() < 8 && peek() == 0; }

  std::uint64_t bits(unsigned count) {
    const std::uint64_t value = low_bits(peek(), count);
    position_ += count;
    return value;
  }

  /// Up to 64.
  std::uint64_t wide_bits(unsigned count) {
    const unsigned first = std::min(count, 32U);
    const std::uint64_t low = bits(first);
    return low | (bits(count - first) << 32U);
  }

  /// Passes over the rest of a byte.
  void align() { position_ = (position_ + 7) / 8 * 8; }

  /// As BitString::text wrote it. Throws if it is cut short.
  std::string_view text(std::uint64_t size) {
    if (size == 0) return {};
    align();
    if (size > bits_left() / 8) throw Error("packed text is cut short");
    position_ += 8 * size;
    return {reinterpret_cast<const char*>(data_) + position_ / 8 - size, size};
  }

  bool flag() { return bits(1) != 0; }

  /// `order` must be below 64.
  std::uint64_t code(unsigned order) {
    std::uint64_t value = 0;
    codes({&value, 1}, order);
    return value;
  }

  void codes(std::span<std::uint64_t> values, unsigned order) {
    const std::uint64_t bias = std::uint64_t{1} << order;
    for (auto next = values.begin(); next != values.end();) {
      // As many codes as one load holds.
      std::uint64_t word = peek();
      unsigned used = 0;
      for (; next != values.end(); ++next) {
        const auto zeros =
            static_cast<unsigned>(std::countr_zero(word | (std::uint64_t{1} << 63U)));
        const unsigned length = 2 * zeros + 1 + order;
        if (used + length > word_bits) break;
        const std::uint64_t top = bias << zeros;
        *next = (((word >> (zeros + 1)) & (top - 1)) | top) - bias;
        word >>= length;
        used += length;
      }
      position_ += used;
      if (used == 0) *next++ = long_code(order);
    }
  }

 private:
  std::uint64_t peek() const {
    const std::size_t byte = position_ / 8;
    const std::uint64_t word = byte + 8 <= size_ ? boost::endian::load_little_u64(data_ + byte)
                                                 : last_word(data_, size_, byte);
    return word >> (position_ % 8);
  }

  static std::uint64_t last_word(const unsigned char* data, std::size_t size, std::size_t byte) {
    std::array<unsigned char, 8> padded{};
    if (byte < size) std::copy(data + byte, data + size, padded.begin());
    return boost::endian::load_little_u64(padded.data());
  }

  std::uint64_t long_code(unsigned order) {
    auto zeros = static_cast<unsigned>(std::countr_zero(peek() | (std::uint64_t{1} << word_bits)));
    position_ += zeros;
    while (zeros + order <= 64 && !flag()) ++zeros;
    if (zeros + order > 64) throw Error("packed bits are cut short, or a number is too long");
    const std::uint64_t low = wide_bits(order);
    const std::uint64_t top = zeros == 64 ? 0 : std::uint64_t{1} << zeros;
    return ((top + wide_bits(zeros) - 1) << order) | low;
  }

  const unsigned char* data_;
  std::size_t size_;
  std::size_t position_ = 0;
};

}  // namespace tickwire::detail
