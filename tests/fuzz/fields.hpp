// A protobuf message as a list of fields, for code that knows no schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::fuzz {

struct Field {
  enum class Type { varint, fixed32, fixed64, bytes };

  int number = 1;
  Type type = Type::varint;
  std::uint64_t value = 0;
  std::string bytes;
};

using Fields = std::vector<Field>;

/// Nothing if the bytes are not a message.
std::optional<Fields> split_fields(std::string_view message);
std::string join_fields(const Fields& fields);

/// The bytes of one field. Those of a message are its fields', end to end.
std::string field(int number, std::uint64_t value);
std::string field(int number, std::string_view bytes);

}  // namespace tickwire::fuzz
