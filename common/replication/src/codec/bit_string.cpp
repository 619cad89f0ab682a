#include "replication/codec/bit_string.hpp"

namespace tickwire::detail {

void BitString::grow(std::size_t bytes) { bytes_.resize(size_ / 8 + bytes + 64); }

void BitString::truncate(std::size_t size) {
  size_ = size;
  short_bits(0, 0);
}

void BitString::append(std::string_view bytes, std::size_t count) {
  make_room(bytes.size());
  unsigned char* at = bytes_.data() + size_ / 8;
  const auto fill = static_cast<unsigned>(size_ % 8);
  std::uint64_t carry = low_bits(*at, fill);
  const auto put = [&](std::uint64_t word) {
    boost::endian::store_little_u64(at, carry | (word << fill));
    carry = word >> 1U >> (63 - fill);
    at += 8;
  };
  const auto* const from = reinterpret_cast<const unsigned char*>(bytes.data());
  const std::size_t whole = bytes.size() / 8 * 8;
  for (std::size_t i = 0; i < whole; i += 8) put(boost::endian::load_little_u64(from + i));
  std::uint64_t last = 0;
  if (whole > 0) {
    last = boost::endian::load_little_u64(from + bytes.size() - 8) >> 8U >>
           (56 - 8 * (bytes.size() - whole));
  } else {
    for (std::size_t i = 0; i < bytes.size(); ++i) last |= std::uint64_t{from[i]} << (8 * i);
  }
  put(last);
  size_ += count;
}

void BitString::text(std::string_view bytes) {
  if (bytes.empty()) return;
  align();
  append(bytes, 8 * bytes.size());
  has_text_ = true;
}

}  // namespace tickwire::detail
