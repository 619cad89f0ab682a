// A plain message to and from its lanes and its rest.
#include <algorithm>

#include "schema/wire/message_visitor.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

struct LaneSplitter : MessageVisitor<LaneSplitter> {
  LaneSplitter(const WireSchema& schema, std::int64_t* lanes)
      : MessageVisitor(schema), next(lanes) {}

  void on_scalar(const WireField&, const WireItem& item) { *next++ = item.lane; }

  std::int64_t* next;
};

void join_field(const WireSchema& schema, const WireField& field, const std::int64_t*& lanes,
                std::string& out);

void join_next_item(const WireSchema& schema, const WireField& field, const std::int64_t*& lanes,
                    FieldWriter& writer) {
  if (is_scalar(field.kind)) return writer.scalar(*lanes++);
  writer.message([&] {
    for (const WireField& part : schema.messages()[field.target].fields) {
      join_field(schema, part, lanes, writer.out());
    }
  });
}

void join_field(const WireSchema& schema, const WireField& field, const std::int64_t*& lanes,
                std::string& out) {
  FieldWriter writer{field, out};
  for (std::uint32_t left = field.repeated() ? field.length : 1; left > 0; --left) {
    join_next_item(schema, field, lanes, writer);
  }
  writer.finish(schema);
}

}  // namespace

void split_item(const WireSchema& schema, const WireField& field, const WireItem& item,
                std::int64_t* lanes) {
  LaneSplitter{schema, lanes}.on_item(field, item);
}

void join_item(const WireSchema& schema, const WireField& field, const std::int64_t* lanes,
               FieldWriter& writer) {
  join_next_item(schema, field, lanes, writer);
}

void WireSchema::split(TypeNumber type, std::string_view bytes, std::int64_t* lanes,
                       std::string& rest) const {
  const WireType& wire = types()[type];
  const ParsedMessage message{bytes};
  LaneSplitter splitter{*this, lanes};
  rest.clear();
  for (const WireField& field : messages()[wire.message].fields) {
    if (wire.in_lanes[field.number - 1]) {
      splitter.on_field(field, message);
    } else {
      for (const FieldToken& token : message.of(field)) rest.append(token.raw);
    }
  }
}

std::string WireSchema::buttons(TypeNumber type, std::string_view bytes) const {
  const std::vector<Lane>& kinds = types()[type].lanes;
  const auto is_stick = [](const Lane& lane) {
    return is_real(lane.kind) || is_integer(lane.kind);
  };
  if (!types()[type].has_rest && std::ranges::all_of(kinds, is_stick)) return {};
  std::vector<std::int64_t> lanes(kinds.size());
  std::string rest;
  split(type, bytes, lanes.data(), rest);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (is_stick(kinds[i])) lanes[i] = 0;
  }
  std::string kept;
  join(type, lanes.data(), rest, kept);
  return kept;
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
