#include "recorded_delta.hpp"

#include "framing.hpp"
#include "proto_output.hpp"

namespace tickwire::detail {
namespace {

// Gathers encoded sections, and cuts them into frames if they are large.
class SectionList {
 public:
  /// Takes the fields of a v1::Section that has no group yet, and empties them.
  void add(GroupId group, std::string& section) {
    if (section.empty()) return;
    if (group != 0) put_number(section, v1::Section::kGroupFieldNumber, group);
    if (fields_.size() >= frame_target_bytes) cut();
    put_bytes(fields_, v1::Tick::kSectionsFieldNumber, section);
    section.clear();
  }

  Sections finish() {
    if (!parcel_ && fields_.size() < copy_limit_bytes) return {std::move(fields_), nullptr};
    cut();
    parcel_->ready = true;
    return {{}, std::move(parcel_)};
  }

 private:
  void cut() {
    if (!parcel_) parcel_ = std::make_shared<Parcel>();
    parcel_->weight += parcel_->frames.emplace_back(tick_frame(fields_, true)).size();
    fields_.clear();
  }

  std::string fields_;
  std::shared_ptr<Parcel> parcel_;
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

Sections encode_again(std::span<const std::string_view> pieces, const WireState& state,
                      const ChangeLog& log, Encoding encoding, std::vector<GroupId>& dropped) {
  SectionList sections;
  std::map<GroupId, std::uint32_t> checksums;
  std::string fields;
  v1::Record record;
  for (const std::string_view& body : pieces) {
    parse_frame(body, record);
    v1::Tick& piece = *record.mutable_tick();
    if (&body == pieces.data()) dropped.assign(piece.dropped().begin(), piece.dropped().end());
    for (v1::Section& section : *piece.mutable_sections()) {
      const GroupId group = section.group();
      section.clear_group();
      if (encoding == Encoding::plain) {
        // A checksum holds only after the rows that replace the columns.
        if (section.has_checksum()) checksums[group] = section.checksum();
        section.clear_checksum();
        section.clear_packed();
      }
      fields.clear();
      put_message(fields, section);
      sections.add(group, fields);
    }
  }
  if (encoding == Encoding::plain) add_changed_rows(state, log, sections);
  for (const auto& [group, checksum] : checksums) {
    put_fixed32(fields, v1::Section::kChecksumFieldNumber, checksum);
    sections.add(group, fields);
  }
  return sections.finish();
}

}  // namespace

Sections mirrored_delta(std::span<const std::string_view> pieces, const WireState& state,
                        const ChangeLog& log, Encoding encoding) {
  std::vector<GroupId> dropped;
  return encode_again(pieces, state, log, encoding, dropped);
}

void begin_recorded_delta(const Playback& playback, Encoding encoding, Outbox& out,
                          TickWriter& writer) {
  std::vector<GroupId> dropped;
  const Sections sections = encode_again(playback.recorded().pieces, playback.state(),
                                         playback.changes(), encoding, dropped);
  writer.begin_delta(out, playback.tick(), dropped);
  writer.add(sections);
}

void put_events(std::string& out, const ChangeLog& log) {
  for (const ChangeLog::Event& event : log.events) {
    put_nested(out, v1::Tick::kEventsFieldNumber, [&] {
      put_number(out, v1::Value::kTypeFieldNumber, event.type);
      put_bytes(out, v1::Value::kValueFieldNumber, event.value);
    });
  }
}

}  // namespace tickwire::detail
