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
    const std::size_t room = size_ / 8 + most_bytes + 16;
    if (bytes_.size() < room) bytes_.resize(room);
    BitWriter out(bytes_.data(), size_);
    fn(out);
    size_ = out.position();
  }

  void flag(bool value) { bits(value ? 1 : 0, 1); }
  void bits(std::uint64_t value, unsigned count) {
    write(8, [&](BitWriter& out) { out.wide_bits(value, count); });
  }
  void code(std::uint64_t value, unsigned order) {
    write(longest_code_bytes, [&](BitWriter& out) { out.code(value, order); });
  }
  /// The first `count` bits of `bytes`, which has zeros after them.
  void append(std::string_view bytes, std::size_t count);
  /// Fills the last byte with zeros.
  void align() { bits(0, static_cast<unsigned>((8 - size_ % 8) % 8)); }
  /// Bytes that start on a byte, so that they can be searched for and compressed.
  void text(std::string_view bytes);

 private:
  std::vector<unsigned char> bytes_;
  std::size_t size_ = 0;
  bool has_text_ = false;
};

}  // namespace tickwire::detail
