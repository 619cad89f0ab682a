// QUIC's integers of 1, 2, 4 or 8 bytes (RFC 9000, section 16), which HTTP/3 and pieces use too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// `value` is below 2^62.
inline void put_quic_varint(std::string& out, std::uint64_t value) {
  const unsigned kind = value < 0x40 ? 0 : value < 0x4000 ? 1 : value < 0x4000'0000 ? 2 : 3;
  const unsigned bits = 8U << kind;
  value |= std::uint64_t{kind} << (bits - 2);
  for (unsigned left = bits; left > 0; left -= 8) out += static_cast<char>(value >> (left - 8));
}

/// Takes nothing if `bytes` ends too soon.
inline std::optional<std::uint64_t> take_quic_varint(std::string_view& bytes) {
  if (bytes.empty()) return std::nullopt;
  const auto first = static_cast<unsigned char>(bytes[0]);
  const std::size_t size = std::size_t{1} << (first >> 6U);
  if (bytes.size() < size) return std::nullopt;
  std::uint64_t value = first & 0x3fU;
  for (const char byte : bytes.substr(1, size - 1)) {
    value = value << 8U | static_cast<unsigned char>(byte);
  }
  bytes.remove_prefix(size);
  return value;
}

}  // namespace tickwire::detail
