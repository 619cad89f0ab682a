#include "replication/codec/bit_string.hpp"

namespace tickwire::detail {

void BitString::truncate(std::size_t size) {
  size_ = size;
  write(0, [](BitWriter& out) { out.bits(0, 0); });
}

void BitString::append(std::string_view bytes, std::size_t count) {
  if (size_ % 8 == 0) {
    write(bytes.size(), [&](BitWriter&) { std::ranges::copy(bytes, bytes_.data() + size_ / 8); });
    size_ += count;
    return;
  }
  write(bytes.size(), [&](BitWriter& out) {
    BitReader in(bytes);
    for (; count > word_bits; count -= word_bits) out.bits(in.bits(word_bits), word_bits);
    out.bits(in.bits(static_cast<unsigned>(count)), static_cast<unsigned>(count));
  });
}

void BitString::text(std::string_view bytes) {
  if (bytes.empty()) return;
  align();
  append(bytes, 8 * bytes.size());
  has_text_ = true;
}

}  // namespace tickwire::detail
