#include "replication/send/tick_writer.hpp"

#include "codec/compact_format.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// The start of a field, of which `size` bytes follow.
void put_field_head(std::string& out, unsigned field, std::size_t size) {
  put_varint(out, (field << 3U) | 2U);
  put_varint(out, size);
}

}  // namespace

void TickWriter::begin_delta(const DeltaHead& head, std::span<const GroupId> dropped) {
  group_ = 0;
  if (format_ != Format::compact) put_number(fields_, v1::Tick::kTickFieldNumber, head.tick);
  if (head.stride > 1) put_number(fields_, v1::Tick::kStrideFieldNumber, head.stride);
  put_numbers(fields_, v1::Tick::kDroppedFieldNumber, dropped);
}

// A client of 1.0 has no use for them.
void TickWriter::add_far_groups(std::span<const GroupId> numbers) {
  if (format_ != Format::packed) put_numbers(fields_, v1::Tick::kFarGroupsFieldNumber, numbers);
}

void TickWriter::begin_snapshot(const SnapshotHead& head) {
  group_ = 0;
  put_number(fields_, v1::Tick::kTickFieldNumber, head.tick);
  put_nested(fields_, v1::Tick::kSnapshotFieldNumber, [&] {
    if (head.complete) put_number(fields_, v1::Snapshot::kCompleteFieldNumber, 1);
    if (head.keyframe) put_number(fields_, v1::Snapshot::kKeyframeFieldNumber, 1);
  });
}

void TickWriter::select(GroupId number) {
  if (group_ == number) return;
  if (format_ != Format::compact) {
    end_section();
  } else if (group_ + 2 == number) {
    compact_.code(static_cast<std::uint64_t>(Instruction::next_group), 0);
  } else {
    compact_.code(static_cast<std::uint64_t>(Instruction::group), 0);
    compact_.code(number, 1);
  }
  group_ = number;
}

void TickWriter::add(GroupId number, const Sections& sections) {
  if (sections.empty()) return;
  if (fields_.size() + section_.size() + compact_.size() / 8 >= frame_target_bytes) flush();
  select(number);
  if (format_ == Format::compact) {
    if (sections.aligned && compact_.size() % 8 != 0) {
      compact_.code(static_cast<std::uint64_t>(Instruction::align), 0);
      compact_.align();
    }
    compact_.append(sections.bytes, sections.bits);
  } else {
    section_ += sections.bytes;
  }
  for (const auto& part : sections.shared) send_shared(number, part);
}

void TickWriter::send_shared(GroupId number, const std::shared_ptr<const SharedFrames>& part) {
  flush();
  const bool compact = format_ == Format::compact;
  std::string group;
  if (!compact && number != 0) put_number(group, v1::Section::kGroupFieldNumber, number);
  put_number(fields_, v1::Tick::kMoreFieldNumber, 1);
  put_field_head(fields_, compact ? v1::Tick::kCompactFieldNumber : v1::Tick::kSectionsFieldNumber,
                 group.size() + part->weight);
  fields_ += group;
  push_head(v1::ServerMessage::kTickFieldNumber, fields_.size() + part->weight);
  out_->push(fields_);
  out_->push(part);
  fields_.clear();
}

void TickWriter::add_pieces(GroupId number, std::shared_ptr<const SharedFrames> pieces) {
  select(number);
  flush();
  out_->push(std::move(pieces));
}

void TickWriter::add_fields(std::string_view fields) {
  if (fields_.size() >= frame_target_bytes) flush();
  fields_ += fields;
}

void TickWriter::flush() {
  if (!fields_.empty() || !section_.empty() || compact_.size() != 0) send(true);
}

void TickWriter::finish() {
  send(false);
  ++finished_;
}

void TickWriter::end_section() {
  if (section_.empty()) return;
  if (group_ != 0) put_number(section_, v1::Section::kGroupFieldNumber, group_);
  put_bytes(fields_, v1::Tick::kSectionsFieldNumber, section_);
  section_.clear();
}

void TickWriter::send(bool more) {
  end_section();
  if (more) put_number(fields_, v1::Tick::kMoreFieldNumber, 1);
  if (fields_.empty() && compact_.size() != 0) {
    push_head(v1::ServerMessage::kCompactFieldNumber, compact_.bytes().size());
    out_->push(compact_.bytes());
  } else {
    if (compact_.size() != 0) put_bytes(fields_, v1::Tick::kCompactFieldNumber, compact_.bytes());
    push_head(v1::ServerMessage::kTickFieldNumber, fields_.size());
    out_->push(fields_);
  }
  fields_.clear();
  compact_.clear();
}

// The start of a frame whose message has one field, of `size` bytes.
void TickWriter::push_head(unsigned field, std::size_t size) {
  std::string field_head;
  put_field_head(field_head, field, size);
  head_.clear();
  put_varint(head_, field_head.size() + size);
  out_->push(head_ += field_head);
}

void put_event(std::string& out, TypeNumber type, std::string_view value) {
  put_nested(out, v1::Tick::kEventsFieldNumber, [&] {
    put_number(out, v1::Value::kTypeFieldNumber, type);
    put_bytes(out, v1::Value::kValueFieldNumber, value);
  });
}

}  // namespace tickwire::detail
