#include "replication/codec/tick_piece.hpp"

#include "replication/receive/change_log.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

TickPiece::TickPiece(std::string_view fields) : fields_(fields), size_(fields.size()) {
  using enum TokenType;
  while (!fields.empty()) {
    const FieldToken field = take_field(fields);
    if (field.is(v1::Tick::kTickFieldNumber, varint)) tick_ = field.value;
    if (field.is(v1::Tick::kStrideFieldNumber, varint))
      stride_ = static_cast<std::uint32_t>(field.value);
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
  // ServerMessage.compact, which as it stands is also a whole v1::Tick.
  std::string_view compact;
  for (std::string_view rest = body; !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (field.is(v1::ServerMessage::kTickFieldNumber, TokenType::bytes)) {
      if (found) {
        merged.append(merged.empty() ? first : "").append(field.payload());
      } else {
        first = field.payload();
      }
      found = true;
      compact = {};
    } else if (const bool is_compact =
                   field.is(v1::ServerMessage::kCompactFieldNumber, TokenType::bytes);
               is_compact || (field.type == TokenType::bytes &&
                              field.number <= unsigned{v1::ServerMessage::kPongFieldNumber})) {
      // Of a oneof's members, the last one counts.
      found = false;
      merged.clear();
      first = compact = is_compact ? field.raw : std::string_view();
    }
  }
  if (!found && compact.empty()) return std::nullopt;
  TickPiece piece(merged.empty() ? first : merged);
  piece.size_ = body.size();
  piece.merged_ = std::move(merged);
  return piece;
}

std::size_t TickPiece::weight() const {
  return size_ + (1 + events_and_rejections_) * sizeof(ChangeLog::Event);
}

std::string TickPiece::without_state() const {
  std::string kept;
  for (std::string_view rest = fields(); !rest.empty();) {
    const FieldToken field = take_field(rest);
    if (!field.is(v1::Tick::kSectionsFieldNumber, TokenType::bytes) &&
        !field.is(v1::Tick::kCompactFieldNumber, TokenType::bytes)) {
      kept += field.raw;
    }
  }
  return kept;
}

}  // namespace tickwire::detail
