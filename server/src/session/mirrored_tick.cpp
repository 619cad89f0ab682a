#include "session/mirrored_tick.hpp"

#include <map>

#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {
namespace {

// Gathers encoded sections, and cuts them into frames if they are large.
class SectionList {
 public:
  /// Takes the fields of a v1::Section that has no group yet, and empties them.
  void add(GroupId group, std::string& section) {
    if (section.empty()) return;
    if (group != 0) put_number(section, v1::Section::kGroupFieldNumber, group);
    add_whole(section);
    section.clear();
  }

  void add_whole(std::string_view section) {
    if (fields_.size() >= frame_target_bytes) cut();
    put_bytes(fields_, v1::Tick::kSectionsFieldNumber, section);
  }

  Sections finish() {
    if (!shared_ && fields_.size() < copy_limit_bytes) return {std::move(fields_), nullptr};
    cut();
    shared_->ready = true;
    return {{}, std::move(shared_)};
  }

 private:
  void cut() {
    if (!shared_) shared_ = std::make_shared<SharedFrames>();
    shared_->weight += shared_->frames.emplace_back(tick_frame(fields_, true)).size();
    fields_.clear();
  }

  std::string fields_;
  std::shared_ptr<SharedFrames> shared_;
};

// What the packed columns did, as whole values.
void add_changed_rows(const WireState& state, const ChangeLog& log, SectionList& sections) {
  std::string fields;
  for (const ChangeLog::Column& column : log.columns) {
    for (const EntityId id : std::span(log.column_ids).subspan(column.first, column.count)) {
      const std::optional<std::string> value = state.value(id, column.part);
      if (!value) continue;
      put_nested(fields, v1::Section::kChangedFieldNumber, [&] {
        put_number(fields, v1::Entity::kIdFieldNumber, id.value());
        put_nested(fields, v1::Entity::kPartsFieldNumber, [&] {
          put_part(fields, column.part);
          put_bytes(fields, v1::Part::kValueFieldNumber, *value);
        });
      });
      if (fields.size() >= frame_target_bytes) sections.add(column.group, fields);
    }
    sections.add(column.group, fields);
  }
}

// A checksum holds only after the rows that replace the columns, so it is set aside.
void add_without_columns(std::string_view section, std::map<GroupId, std::uint32_t>& checksums,
                         SectionList& sections) {
  const GroupId group = group_of_section(section);
  std::string fields;
  while (!section.empty()) {
    const FieldToken field = take_field(section);
    if (field.is(v1::Section::kChecksumFieldNumber, TokenType::fixed32)) {
      checksums[group] = static_cast<std::uint32_t>(field.value);
    } else if (field.number != v1::Section::kPackedFieldNumber &&
               field.number != v1::Section::kGroupFieldNumber) {
      fields += field.raw;
    }
  }
  sections.add(group, fields);
}

}  // namespace

MirroredTick::MirroredTick(const WireMirror& mirror, std::vector<std::string_view> pieces,
                           bool complete, const Executor& executor)
    : mirror_(mirror), pieces_(std::move(pieces)), complete_(complete), executor_(executor) {
  for (const auto& [type, value] : mirror.changes().events) put_event(events_, type, value);
}

void MirroredTick::write_snapshot(TickWriter& out) {
  if (rolled_back_from_) {
    out.begin_snapshot({*rolled_back_from_, true});
    out.finish();
  }
  if (!snapshot_) snapshot_ = encode_later(mirror_.state().groups(), executor_);
  out.begin_snapshot({tick(), complete_});
  out.add(*snapshot_);
  out.add_fields(events_);
}

void MirroredTick::write_delta(Encoding encoding, TickWriter& out) {
  std::optional<Sections>& delta = deltas_.at(static_cast<std::size_t>(encoding));
  if (!delta) delta = encode_delta(encoding);
  out.begin_delta(tick(), dropped_);
  out.add(*delta);
  out.add_fields(events_);
}

Sections MirroredTick::encode_delta(Encoding encoding) {
  SectionList sections;
  std::map<GroupId, std::uint32_t> checksums;
  for (const std::string_view& body : pieces_) {
    const TickPiece piece = TickPiece::in_frame(body).value();
    if (&body == pieces_.data()) dropped_ = piece.dropped();
    for (const FieldToken& section : piece.sections()) {
      encoding == Encoding::packed ? sections.add_whole(section.payload())
                                   : add_without_columns(section.payload(), checksums, sections);
    }
  }
  if (encoding == Encoding::plain) add_changed_rows(mirror_.state(), mirror_.changes(), sections);
  std::string fields;
  for (const auto& [group, checksum] : checksums) {
    put_fixed32(fields, v1::Section::kChecksumFieldNumber, checksum);
    sections.add(group, fields);
  }
  return sections.finish();
}

}  // namespace tickwire::detail
