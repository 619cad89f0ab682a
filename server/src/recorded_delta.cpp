#include "recorded_delta.hpp"

#include "framing.hpp"
#include "proto_output.hpp"

namespace tickwire::detail {
namespace {

void add_section(GroupId group, std::string& fields, TickWriter& writer) {
  if (fields.empty()) return;
  if (group != 0) put_number(fields, v1::Section::kGroupFieldNumber, group);
  std::string section;
  put_bytes(section, v1::Tick::kSectionsFieldNumber, fields);
  writer.add_fields(section);
  fields.clear();
}

// What the packed columns did, as whole values.
void add_changed_rows(const WireState& state, const ChangeLog& log, TickWriter& writer) {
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
      if (fields.size() >= frame_target_bytes) add_section(column.group, fields, writer);
    }
    add_section(column.group, fields, writer);
  }
}

}  // namespace

void begin_recorded_delta(const Playback& playback, Encoding encoding, Outbox& out,
                          TickWriter& writer) {
  std::map<GroupId, std::uint32_t> checksums;
  std::string fields;
  v1::Record record;
  for (const std::string_view& body : playback.recorded().pieces) {
    parse_frame(body, record);
    v1::Tick& piece = *record.mutable_tick();
    if (&body == playback.recorded().pieces.data()) {
      writer.begin_delta(out, playback.tick(),
                         {piece.dropped().data(), static_cast<std::size_t>(piece.dropped_size())});
    }
    for (v1::Section& section : *piece.mutable_sections()) {
      const GroupId group = section.group();
      section.clear_group();
      if (encoding == Encoding::plain) {
        // A checksum holds only after the rows that replace the columns.
        if (section.has_checksum()) checksums[group] = section.checksum();
        section.clear_checksum();
        section.clear_packed();
      }
      section.SerializeToString(&fields);
      add_section(group, fields, writer);
    }
  }
  if (encoding == Encoding::packed) return;
  add_changed_rows(playback.state(), playback.changes(), writer);
  for (const auto& [group, checksum] : checksums) {
    put_fixed32(fields, v1::Section::kChecksumFieldNumber, checksum);
    add_section(group, fields, writer);
  }
}

}  // namespace tickwire::detail
