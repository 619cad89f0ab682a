#include "fields.hpp"

#include <google/protobuf/unknown_field_set.h>

namespace tickwire::fuzz {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

std::optional<Fields> split_fields(std::string_view message) {
  UnknownFieldSet set;
  if (!set.ParseFromArray(message.data(), static_cast<int>(message.size()))) return std::nullopt;
  Fields fields;
  fields.reserve(static_cast<std::size_t>(set.field_count()));
  for (int i = 0; i < set.field_count(); ++i) {
    const UnknownField& found = set.field(i);
    const int number = found.number();
    switch (found.type()) {
      case UnknownField::TYPE_VARINT:
        fields.push_back({number, Field::Type::varint, found.varint()});
        break;
      case UnknownField::TYPE_FIXED32:
        fields.push_back({number, Field::Type::fixed32, found.fixed32()});
        break;
      case UnknownField::TYPE_FIXED64:
        fields.push_back({number, Field::Type::fixed64, found.fixed64()});
        break;
      case UnknownField::TYPE_LENGTH_DELIMITED:
        fields.push_back({number, Field::Type::bytes, 0, found.length_delimited()});
        break;
      case UnknownField::TYPE_GROUP:
        return std::nullopt;
    }
  }
  return fields;
}

std::string join_fields(const Fields& fields) {
  UnknownFieldSet set;
  for (const auto& [number, type, value, bytes] : fields) {
    if (type == Field::Type::varint) set.AddVarint(number, value);
    if (type == Field::Type::fixed32) set.AddFixed32(number, static_cast<std::uint32_t>(value));
    if (type == Field::Type::fixed64) set.AddFixed64(number, value);
    if (type == Field::Type::bytes) set.AddLengthDelimited(number, bytes);
  }
  std::string message;
  set.SerializeToString(&message);
  return message;
}

std::string field(int number, std::uint64_t value) {
  return join_fields({{number, Field::Type::varint, value}});
}

std::string field(int number, std::string_view bytes) {
  return join_fields({{number, Field::Type::bytes, 0, std::string(bytes)}});
}

}  // namespace tickwire::fuzz
