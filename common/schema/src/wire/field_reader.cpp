#include "schema/wire/field_reader.hpp"

#include <boost/endian/conversion.hpp>
#include <string>

#include "tickwire/detail/attributes.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

TICKWIRE_ALWAYS_INLINE std::uint64_t take_varint(std::string_view& bytes) {
  if (!bytes.empty() && static_cast<std::uint8_t>(bytes.front()) < 0x80) {
    const auto value = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    return value;
  }
  if (const auto value = try_take_varint(bytes)) return *value;
  throw_malformed(bytes.size() < 10 ? "it ends inside a number" : "a number has more than 64 bits");
}

TICKWIRE_ALWAYS_INLINE std::uint64_t take_value(TokenType type, std::string_view& bytes) {
  if (type == TokenType::varint || type == TokenType::bytes) return take_varint(bytes);
  if (type != TokenType::fixed32 && type != TokenType::fixed64)
    throw_malformed("unknown wire type");
  const std::size_t size = type == TokenType::fixed32 ? 4 : 8;
  if (bytes.size() < size) throw_malformed("it ends inside a number");
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  bytes.remove_prefix(size);
  return size == 4 ? boost::endian::load_little_u32(first) : boost::endian::load_little_u64(first);
}

// Of a group it takes only the first tag.
TICKWIRE_ALWAYS_INLINE FieldToken take_token(std::string_view& bytes, ProtoGroups groups) {
  const std::uint64_t tag = take_varint(bytes);
  if (tag < 8 || tag >> 32U != 0) throw_malformed("a field number is out of range");
  FieldToken token{.number = static_cast<std::uint32_t>(tag >> 3U),
                   .type = static_cast<TokenType>(tag & 7U)};
  const bool of_group = token.type == TokenType::group || token.type == TokenType::group_end;
  if (of_group && groups == ProtoGroups::skipped) return token;
  token.value = take_value(token.type, bytes);
  if (token.type == TokenType::bytes) {
    if (token.value > bytes.size()) throw_malformed("it ends inside a field");
    bytes.remove_prefix(token.value);
  }
  return token;
}

TICKWIRE_COLD std::string_view after_group(std::string_view bytes) {
  for (std::size_t open = 1; open > 0;) {
    const TokenType inner = take_token(bytes, ProtoGroups::skipped).type;
    if (inner == TokenType::group) ++open;
    if (inner == TokenType::group_end) --open;
  }
  return bytes;
}

}  // namespace

void throw_malformed(std::string_view cause) {
  throw Error("malformed message: " + std::string(cause));
}

std::optional<std::uint64_t> try_take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(bytes[i]);
    if (i == 9 && byte > 1) break;
    value |= std::uint64_t{byte & 0x7FU} << (7 * i);
    if (byte < 0x80) {
      bytes.remove_prefix(i + 1);
      return value;
    }
  }
  return std::nullopt;
}

std::uint64_t take_number(TokenType type, std::string_view& bytes) {
  return take_value(type, bytes);
}

FieldToken take_field(std::string_view& bytes, ProtoGroups groups) {
  std::string_view rest = bytes;
  FieldToken token = take_token(rest, groups);
  if (token.type == TokenType::group_end) throw_malformed("unknown wire type");
  if (token.type == TokenType::group) rest = after_group(rest);
  token.raw = {bytes.data(), bytes.size() - rest.size()};
  bytes = rest;
  return token;
}

}  // namespace tickwire::detail
