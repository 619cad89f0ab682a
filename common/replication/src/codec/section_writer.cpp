#include "replication/codec/section_writer.hpp"

#include <algorithm>

#include "codec/column_format.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

std::string tick_frame(std::string_view fields, bool more) {
  std::string frame;
  frame.reserve(fields.size() + 16);
  put_delimited(frame, [&] {
    put_nested(frame, v1::ServerMessage::kTickFieldNumber, [&] {
      frame += fields;
      if (more) put_number(frame, v1::Tick::kMoreFieldNumber, 1);
    });
  });
  return frame;
}

void SectionWriter::begin(const Group& group) {
  end_section();
  group_ = &group;
}

void SectionWriter::write_ids(unsigned field, std::span<const EntityId> ids) {
  constexpr std::size_t batch = 4096;
  for (std::size_t first = 0; first < ids.size(); first += batch) {
    cut_if_full();
    put_nested(section_, field, [&] {
      for (const EntityId id : ids.subspan(first, std::min(batch, ids.size() - first))) {
        put_varint(section_, id.value());
      }
    });
  }
}

void SectionWriter::destroyed(std::span<const EntityId> ids) {
  write_ids(v1::Section::kDestroyedFieldNumber, ids);
}

void SectionWriter::departed(std::span<const EntityId> ids) {
  write_ids(v1::Section::kDepartedFieldNumber, ids);
}

void SectionWriter::write_component(Slot slot, const Table& table, bool with_steps) {
  const std::size_t before = section_.size();
  put_nested(section_, v1::Entity::kPartsFieldNumber, [&] {
    put_part(section_, table.part());
    put_nested(section_, v1::Part::kValueFieldNumber,
               [&] { group_->append_value(slot, table, section_); });
    std::span steps(table.row(slot) + table.lanes(), with_steps ? table.lanes() : 0);
    while (!steps.empty() && steps.back() == 0) steps = steps.first(steps.size() - 1);
    if (steps.empty()) return;
    put_nested(section_, v1::Part::kStepsFieldNumber, [&] {
      for (const std::int64_t step : steps) put_varint(section_, fold_sign(step));
    });
  });
  count_bytes(table.part(), before);
}

void SectionWriter::count_bytes(const Part& part, std::size_t size_before) {
  if (tally_.empty() || part.type == Part::no_type) return;
  tally_[part.type] += section_.size() - size_before;
}

void SectionWriter::write_extra(const Part& part, std::string_view value) {
  const std::size_t before = section_.size();
  put_nested(section_, v1::Entity::kPartsFieldNumber, [&] {
    put_part(section_, part);
    if (!value.empty()) put_bytes(section_, v1::Part::kValueFieldNumber, value);
  });
  count_bytes(part, before);
}

void SectionWriter::entered(Slot slot) {
  cut_if_full();
  put_nested(section_, v1::Section::kEnteredFieldNumber, [&] {
    put_number(section_, v1::Entity::kIdFieldNumber, group_->ids()[slot].value());
    if (slot != 0) put_number(section_, v1::Entity::kSlotFieldNumber, slot);
    for (const Table& table : group_->tables()) {
      if (table.contains(slot)) write_component(slot, table, true);
    }
    const Group::Extras* extras = group_->extras(slot);
    if (extras == nullptr) return;
    for (const auto& [part, value] : extras->parts) write_extra(part, value);
    if (extras->uid.empty()) return;
    put_nested(section_, v1::Entity::kUidFieldNumber, [&] { put_key(section_, extras->uid); });
  });
}

void SectionWriter::changed(Slot slot, const Part& part) {
  const bool present = group_->has(slot, part);
  if (present && part.kind() == Part::Kind::component) {
    return changed(slot, *group_->find_table(part));
  }
  cut_if_full();
  put_nested(section_, v1::Section::kChangedFieldNumber, [&] {
    put_number(section_, v1::Entity::kIdFieldNumber, group_->ids()[slot].value());
    if (present) {
      write_extra(part, group_->extras(slot)->parts.at(part));
    } else {
      const std::size_t before = section_.size();
      put_nested(section_, v1::Entity::kRemovedFieldNumber, [&] { put_part(section_, part); });
      count_bytes(part, before);
    }
  });
}

void SectionWriter::changed(Slot slot, const Table& table) {
  cut_if_full();
  put_nested(section_, v1::Section::kChangedFieldNumber, [&] {
    put_number(section_, v1::Entity::kIdFieldNumber, group_->ids()[slot].value());
    write_component(slot, table, false);
  });
}

void SectionWriter::packed(std::string_view columns) {
  if (columns.empty()) return;
  if (has_columns_) end_section();
  cut_if_full();
  put_bytes(section_, v1::Section::kPackedFieldNumber, columns);
  has_columns_ = true;
}

void SectionWriter::checksum() {
  put_fixed32(section_, v1::Section::kChecksumFieldNumber, group_->checksum());
}

void SectionWriter::snapshot(const Group& group) {
  if (group.size() == 0) return;
  begin(group);
  for (Slot slot = 0; slot < group.ids().size(); ++slot) {
    if (group.ids()[slot]) entered(slot);
  }
  checksum();
  end_section();
}

void SectionWriter::cut_if_full() {
  if (fields_.size() + section_.size() >= frame_target_bytes) flush();
}

void SectionWriter::end_section() {
  if (section_.empty()) return;
  if (group_->id() != 0) put_number(section_, v1::Section::kGroupFieldNumber, group_->id());
  put_bytes(fields_, v1::Tick::kSectionsFieldNumber, section_);
  section_.clear();
  has_columns_ = false;
}

void SectionWriter::flush() {
  end_section();
  if (fields_.empty()) return;
  if (sink_) {
    sink_(tick_frame(fields_, true));
  } else {
    frames_.push_back(tick_frame(fields_, true));
  }
  fields_.clear();
}

void SectionWriter::finish(Sections& out) {
  end_section();
  out.clear();
  if (frames_.empty() && fields_.size() < copy_limit_bytes) {
    out.fields = fields_;
    fields_.clear();
    return;
  }
  flush();
  auto shared = std::make_shared<SharedFrames>();
  shared->frames.swap(frames_);
  for (const std::string& frame : shared->frames) shared->weight += frame.size();
  shared->ready = true;
  out.shared = std::move(shared);
}

}  // namespace tickwire::detail
