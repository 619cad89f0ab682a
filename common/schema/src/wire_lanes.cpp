// A plain message to and from its lanes and its rest.
#include "wire_format.hpp"
#include "wire_schema.hpp"

namespace tickwire::detail {
namespace {

std::uint32_t flat_item_count(const WireField& field) {
  return field.shape == FieldShape::array ? field.length : 1;
}

void split_field(const WireSchema& schema, const WireField& field, const ParsedMessage& message,
                 std::int64_t*& lanes) {
  ItemCursor items{field, message.of(field)};
  for (std::uint32_t i = 0; i < flat_item_count(field); ++i) {
    const WireItem item = items.next_or_zero();
    if (is_scalar(field.kind)) {
      *lanes++ = item.lane;
      continue;
    }
    const ParsedMessage inner{item.bytes};
    for (const WireField& part : schema.messages()[field.target].fields) {
      split_field(schema, part, inner, lanes);
    }
  }
  if (field.shape == FieldShape::array) require_array_end(field, items);
}

void join_field(const WireSchema& schema, const WireField& field, const std::int64_t*& lanes,
                std::string& out) {
  FieldWriter writer{field, out};
  for (std::uint32_t i = 0; i < flat_item_count(field); ++i) {
    if (is_scalar(field.kind)) {
      writer.scalar(*lanes++);
      continue;
    }
    writer.message([&] {
      for (const WireField& part : schema.messages()[field.target].fields) {
        join_field(schema, part, lanes, out);
      }
    });
  }
  writer.finish(schema);
}

}  // namespace

void WireSchema::split(TypeNumber type, std::string_view bytes, std::int64_t* lanes,
                       std::string& rest) const {
  const WireType& wire = types()[type];
  const ParsedMessage message{bytes};
  rest.clear();
  for (const WireField& field : messages()[wire.message].fields) {
    if (wire.in_lanes[field.number - 1]) {
      split_field(*this, field, message, lanes);
    } else {
      for (const FieldToken& token : message.of(field)) rest.append(token.raw);
    }
  }
}

void WireSchema::join(TypeNumber type, const std::int64_t* lanes, std::string_view rest,
                      std::string& out) const {
  const WireType& wire = types()[type];
  for (const WireField& field : messages()[wire.message].fields) {
    if (wire.in_lanes[field.number - 1]) join_field(*this, field, lanes, out);
  }
  out.append(rest);
}

}  // namespace tickwire::detail
