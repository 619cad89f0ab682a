#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "replication/codec/bit_stream.hpp"

namespace tickwire::detail {

/// Bits that grow as they are written. It keeps its memory when it is cleared.
class BitString {
 public:
  /// In bits.
  std::size_t size() const { return size_; }
  /// The last is filled with zeros.
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(bytes_.data()), (size_ + 7) / 8};
  }
  /// Whether it has text, so that it must itself start on a byte.
  bool has_text() const { return has_text_; }
  void clear() {
    size_ = 0;
    has_text_ = false;
  }
  /// Takes back all but the first `size` bits.
  void truncate(std::size_t size);

  /// Calls `fn(BitWriter&)`, which may write up to `most_bytes`.
  template <class Fn>
  void write(std::size_t most_bytes, const Fn& fn) {
    make_room(most_bytes);
    BitWriter out(bytes_.data(), size_);
    fn(out);
    size_ = out.position();
  }

  void flag(bool value) { bits(value ? 1 : 0, 1); }
  /// The low `count` bits of `value`, up to 64.
  void bits(std::uint64_t value, unsigned count) {
    if (count > word_bits) [[unlikely]] {
      short_bits(low_bits(value, 32), 32);
      return short_bits(low_bits(value >> 32U, count - 32), count - 32);
    }
    short_bits(low_bits(value, count), count);
  }
  void code(std::uint64_t value, unsigned order) {
    if ((value >> 26U) != 0 || order > 26) [[unlikely]] {
      return write(longest_code_bytes, [&](BitWriter& out) { out.code(value, order); });
    }
    const BitCode whole = short_code(value, order);
    short_bits(whole.bits, whole.length);
  }
  /// The first `count` bits of `bytes`, which has zeros after them.
  void append(std::string_view bytes, std::size_t count);
  /// Fills the last byte with zeros.
  void align() { bits(0, static_cast<unsigned>((8 - size_ % 8) % 8)); }
  /// Bytes that start on a byte, so that they can be searched for and compressed.
  void text(std::string_view bytes);

 private:
  void make_room(std::size_t bytes) {
    if (bytes_.size() < size_ / 8 + bytes + 16) [[unlikely]]
      grow(bytes);
  }
  void grow(std::size_t bytes);
  void short_bits(std::uint64_t value, unsigned count) {
    make_room(0);
    unsigned char* const at = bytes_.data() + size_ / 8;
    const auto fill = static_cast<unsigned>(size_ % 8);
    boost::endian::store_little_u64(at, low_bits(*at, fill) | (value << fill));
    size_ += count;
  }

  std::vector<unsigned char> bytes_;
  std::size_t size_ = 0;
  bool has_text_ = false;
};

}  // namespace tickwire::detail
