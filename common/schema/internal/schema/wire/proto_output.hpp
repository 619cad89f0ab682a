// Appends protobuf fields to a string. Ticks are written this way, because generated messages
// would allocate for every entity.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tickwire/error.hpp"

namespace tickwire::detail {

inline void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) out += static_cast<char>(value | 0x80U);
  out += static_cast<char>(value);
}

inline void put_number(std::string& out, unsigned field, std::uint64_t value) {
  put_varint(out, field << 3U);
  put_varint(out, value);
}

inline void put_fixed32(std::string& out, unsigned field, std::uint32_t value) {
  put_varint(out, (field << 3U) | 5U);
  for (unsigned shift = 0; shift < 32; shift += 8) out += static_cast<char>(value >> shift);
}

inline void put_bytes(std::string& out, unsigned field, std::string_view bytes) {
  put_varint(out, (field << 3U) | 2U);
  put_varint(out, bytes.size());
  out += bytes;
}

/// Appends the fields of a generated message.
template <class Message>
void put_message(std::string& out, const Message& message) {
  if (!message.AppendToString(&out)) throw Error("a message is over protobuf's limit of 2 GiB");
}

/// Writes, into the byte left free at `start`, the length of all that follows it.
inline void fill_in_length(std::string& out, std::size_t start) {
  const std::size_t size = out.size() - start - 1;
  if (size < 0x80) {
    out[start] = static_cast<char>(size);
    return;
  }
  std::string length;
  put_varint(length, size);
  out.replace(start, 1, length);
}

/// Appends the length of what `write()` appends, and then that.
template <class Write>
void put_delimited(std::string& out, const Write& write) {
  const std::size_t start = out.size();
  out += '\0';
  write();
  fill_in_length(out, start);
}

/// Appends a message or a packed list, whose contents `write()` appends.
template <class Write>
void put_nested(std::string& out, unsigned field, const Write& write) {
  put_varint(out, (field << 3U) | 2U);
  put_delimited(out, write);
}

/// Appends a packed list, unless it is empty.
inline void put_numbers(std::string& out, unsigned field, std::span<const std::uint32_t> numbers) {
  if (numbers.empty()) return;
  put_nested(out, field, [&] {
    for (const std::uint32_t number : numbers) put_varint(out, number);
  });
}

}  // namespace tickwire::detail
