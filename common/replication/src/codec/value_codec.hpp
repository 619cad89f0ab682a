// A value with strings and containers, as the edits that make it from the value before. A new value
// is edits of the empty message. docs/reference/protocol.md specifies the bits.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "replication/codec/bit_string.hpp"
#include "replication/state/part.hpp"
#include "schema/wire/wire_format.hpp"

namespace tickwire::detail {

/// The items of a container that are packed as lanes come in blocks of this many.
inline constexpr std::size_t item_block = 1024;

/// Visits the fields that a part keeps as bytes: a component's rest, or all those of a link.
template <class Visit>
void for_each_kept_field(const WireSchema& schema, const Part& part, const Visit& visit) {
  const WireType& type = schema.types()[part.type];
  for_each_field(schema.messages()[type.message], &type, [&](const WireField& field) {
    if (part.target || !type.in_lanes[field.number - 1]) visit(field);
  });
}

/// Both are the bytes that a part with a type keeps. If they are canonical, so that the reader can
/// rebuild them, it gets `after` exactly. What is malformed is sent as it is.
void write_value(BitString& out, const WireSchema& schema, const Part& part,
                 std::string_view before, std::string_view after);

/// Throws if the bits are malformed, do not fit `before`, or make a value too large for `limit`.
std::string read_value(BitReader& in, const WireSchema& schema, const Part& part,
                       std::string_view before, const MemoryLimit& limit);

}  // namespace tickwire::detail
