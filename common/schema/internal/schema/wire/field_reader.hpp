// Reads protobuf's encoding field by field, without a generated message and without copying.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tickwire::detail {

enum class TokenType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  bytes = 2,
  group = 3,
  group_end = 4,
  fixed32 = 5,
};

/// One occurrence of a field.
struct FieldToken {
  /// All of it, the tag included.
  std::string_view raw;
  /// The number, or the length of the payload.
  std::uint64_t value = 0;
  std::uint32_t number = 0;
  TokenType type = TokenType::varint;

  bool is(int field, TokenType kind) const {
    return number == static_cast<std::uint32_t>(field) && type == kind;
  }
  std::string_view payload() const { return raw.substr(raw.size() - value); }
};

[[noreturn]] void throw_malformed(std::string_view cause);

/// Protobuf allows a group in a field that the reader does not know, but a game's types have none.
enum class ProtoGroups : std::uint8_t { skipped, refused };

// Each of these takes what it reads from the front of `bytes`.

/// Takes nothing if the number is cut short, or has more than 64 bits.
std::optional<std::uint64_t> try_take_varint(std::string_view& bytes);
/// A value without its tag; of `bytes`, the length. It and `take_field` throw if that is malformed.
std::uint64_t take_number(TokenType type, std::string_view& bytes);
FieldToken take_field(std::string_view& bytes, ProtoGroups groups = ProtoGroups::skipped);

}  // namespace tickwire::detail
