#include "replication/codec/tick_piece.hpp"

#include "replication/receive/change_log.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

TickPiece::TickPiece(std::string_view fields) : fields_(fields), size_(fields.size()) {
  using enum TokenType;
  while (!fields.empty()) {
    const FieldToken field = take_field(fields);
    if (field.is(v1::Tick::kTickFieldNumber, varint)) tick_ = field.value;
    if (field.is(v1::Tick::kMoreFieldNumber, varint)) more_ = field.value != 0;
    if (field.is(v1::Tick::kSnapshotFieldNumber, bytes)) is_snapshot_ = true;
    if (field.is(v1::Tick::kDroppedFieldNumber, varint) ||
        (field.is(v1::Tick::kDroppedFieldNumber, bytes) && field.value > 0)) {
      drops_groups_ = true;
    }
    if (field.is(v1::Tick::kEventsFieldNumber, bytes) ||
        field.is(v1::Tick::kRejectedFieldNumber, bytes)) {
      ++events_and_rejections_;
    }
  }
}

std::optional<TickPiece> TickPiece::in_frame(std::string_view body) {
  bool found = false;
  std::string_view first;
  std::string merged;
  for (std::string_view rest = body; !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (field.is(v1::ServerMessage::kTickFieldNumber, TokenType::bytes)) {
      if (found) {
        merged.append(merged.empty() ? first : "").append(field.payload());
      } else {
        first = field.payload();
      }
      found = true;
    } else if (field.type == TokenType::bytes &&
               field.number <= unsigned{v1::ServerMessage::kPongFieldNumber}) {
      // Of a oneof's members, the last one counts.
      found = false;
      merged.clear();
    }
  }
  if (!found) return std::nullopt;
  TickPiece piece(merged.empty() ? first : merged);
  piece.size_ = body.size();
  piece.merged_ = std::move(merged);
  return piece;
}

TickPiece TickPiece::of_whole_frame(std::string_view frame) {
  take_number(TokenType::varint, frame);
  return in_frame(frame).value();
}

std::vector<GroupId> TickPiece::dropped() const {
  std::vector<GroupId> groups;
  for (std::string_view rest = fields(); drops_groups_ && !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (field.is(v1::Tick::kDroppedFieldNumber, TokenType::varint)) {
      groups.push_back(static_cast<GroupId>(field.value));
    }
    if (!field.is(v1::Tick::kDroppedFieldNumber, TokenType::bytes)) continue;
    for (std::string_view list = field.payload(); !list.empty();) {
      groups.push_back(static_cast<GroupId>(take_number(TokenType::varint, list)));
    }
  }
  return groups;
}

std::size_t TickPiece::weight() const {
  return size_ + (1 + events_and_rejections_) * sizeof(ChangeLog::Event);
}

std::vector<FieldToken> TickPiece::sections() const {
  std::vector<FieldToken> found;
  for (std::string_view rest = fields(); !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (field.is(v1::Tick::kSectionsFieldNumber, TokenType::bytes)) found.push_back(field);
  }
  return found;
}

std::string TickPiece::without_sections() const {
  std::string kept;
  for (std::string_view rest = fields(); !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (!field.is(v1::Tick::kSectionsFieldNumber, TokenType::bytes)) kept += field.raw;
  }
  return kept;
}

GroupId group_of_section(std::string_view section) {
  GroupId group = 0;
  while (!section.empty()) {
    const FieldToken field = take_field(section);
    if (field.is(v1::Section::kGroupFieldNumber, TokenType::varint)) {
      group = static_cast<GroupId>(field.value);
    }
  }
  return group;
}

}  // namespace tickwire::detail
