#include "replication/codec/bit_string.hpp"

namespace tickwire::detail {

void BitString::grow(std::size_t bytes) { bytes_.resize(size_ / 8 + bytes + 64); }

void BitString::truncate(std::size_t size) {
  size_ = size;
  short_bits(0, 0);
}

// It copies the bytes, and then shifts them in place, a word at a time.
void BitString::append(std::string_view bytes, std::size_t count) {
  make_room(bytes.size());
  unsigned char* at = bytes_.data() + size_ / 8;
  const auto fill = static_cast<unsigned>(size_ % 8);
  std::uint64_t carry = low_bits(*at, fill);
  unsigned char* const end =
      std::copy_n(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), at);
  boost::endian::store_little_u64(end, 0);
  size_ += count;
  for (; fill != 0 && at <= end; at += 8) {
    const std::uint64_t word = boost::endian::load_little_u64(at);
    boost::endian::store_little_u64(at, carry | (word << fill));
    carry = word >> (64 - fill);
  }
}

void BitString::text(std::string_view bytes) {
  if (bytes.empty()) return;
  align();
  append(bytes, 8 * bytes.size());
  has_text_ = true;
}

}  // namespace tickwire::detail
