#include "codec/message_writer.hpp"

#include <algorithm>

#include "codec/column_format.hpp"
#include "schema/wire/proto_output.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

void MessageWriter::write_ids(unsigned field, std::span<const Occupant> occupants) {
  constexpr std::size_t batch = 4096;
  for (std::size_t first = 0; first < occupants.size(); first += batch) {
    cut_if_full(size());
    put_nested(section_, field, [&] {
      for (const Occupant& each :
           occupants.subspan(first, std::min(batch, occupants.size() - first))) {
        put_varint(section_, each.id.value());
      }
    });
  }
}

void MessageWriter::destroyed(std::span<const Occupant> gone) {
  write_ids(v1::Section::kDestroyedFieldNumber, gone);
}

void MessageWriter::departed(std::span<const Occupant> gone) {
  write_ids(v1::Section::kDepartedFieldNumber, gone);
}

void MessageWriter::moved(std::span<const Occupant> arrived) {
  if (!arrived.empty()) throw Error("only the compact format can move an entity");
}

void MessageWriter::write_component(const Group& group, Slot slot, const Table& table,
                                    bool with_steps) {
  const std::size_t before = section_.size();
  put_nested(section_, v1::Entity::kPartsFieldNumber, [&] {
    put_part(section_, table.part());
    put_nested(section_, v1::Part::kValueFieldNumber,
               [&] { group.append_value(slot, table, section_); });
    std::span steps(table.row(slot) + table.lanes(), with_steps ? table.lanes() : 0);
    while (!steps.empty() && steps.back() == 0) steps = steps.first(steps.size() - 1);
    if (steps.empty()) return;
    put_nested(section_, v1::Part::kStepsFieldNumber, [&] {
      for (const std::int64_t step : steps) put_varint(section_, fold_sign(step));
    });
  });
  count(table.part(), 8 * (section_.size() - before));
}

void MessageWriter::write_extra(unsigned field, const Part& part, std::string_view value) {
  const std::size_t before = section_.size();
  put_nested(section_, field, [&] {
    put_part(section_, part);
    if (!value.empty()) put_bytes(section_, v1::Part::kValueFieldNumber, value);
  });
  count(part, 8 * (section_.size() - before));
}

void MessageWriter::write_entity(const Group& group, Slot slot) {
  put_number(section_, v1::Entity::kIdFieldNumber, group.ids()[slot].value());
  if (slot != 0) put_number(section_, v1::Entity::kSlotFieldNumber, slot);
  group.tables().each_at(slot,
                         [&](const Table& table) { write_component(group, slot, table, true); });
  const Group::Extras* extras = group.extras(slot);
  if (extras == nullptr) return;
  for (const auto& [part, value] : extras->parts) {
    write_extra(v1::Entity::kPartsFieldNumber, part, value);
  }
  if (extras->uid.empty()) return;
  put_nested(section_, v1::Entity::kUidFieldNumber, [&] { put_key(section_, extras->uid); });
}

void MessageWriter::entered(const Group& group, std::span<const Slot> slots) {
  for (const Slot slot : slots) {
    cut_if_full(size());
    put_nested(section_, v1::Section::kEnteredFieldNumber, [&] { write_entity(group, slot); });
  }
}

template <class Write>
void MessageWriter::write_change(const Group& group, Slot slot, const Write& write_part) {
  cut_if_full(size());
  put_nested(section_, v1::Section::kChangedFieldNumber, [&] {
    put_number(section_, v1::Entity::kIdFieldNumber, group.ids()[slot].value());
    write_part();
  });
}

void MessageWriter::changed(const Group& group, std::span<const PartChange> changes) {
  for (const PartChange& change : changes) {
    write_change(group, change.slot, [&] {
      const auto& [slot, part, before] = change;
      if (!group.has(slot, part)) {
        write_extra(v1::Entity::kRemovedFieldNumber, part, {});
      } else if (part.kind() == Part::Kind::component) {
        write_component(group, slot, *group.find_table(part), false);
      } else {
        write_extra(v1::Entity::kPartsFieldNumber, part, group.kept_bytes(slot, part));
      }
    });
  }
}

void MessageWriter::columns(const Group& group, const ColumnBlock& block) {
  if (!packs_) {
    for (const Slot slot : block.slots()) {
      write_change(group, slot, [&] { write_component(group, slot, block.table(), false); });
    }
    return;
  }
  cut_if_full(size());
  const std::size_t before = columns_.size();
  column_writer_.write(block, columns_);
  count(block.table().part(), columns_.size() - before);
}

// A section has one series of blocks, so each goes in a frame of its own.
void MessageWriter::append_bytes(const Sections& sections) {
  cut();
  share(sections.bytes);
}

void MessageWriter::restepped(const Group&, const Group&, int) {
  throw Error("only the compact format can change steps alone");
}

void MessageWriter::checksum(std::uint32_t sum) {
  put_fixed32(section_, v1::Section::kChecksumFieldNumber, sum);
}

SectionWriter::Written MessageWriter::take() {
  if (columns_.size() != 0) put_bytes(section_, v1::Section::kPackedFieldNumber, columns_.bytes());
  columns_.clear();
  column_writer_ = ColumnWriter(Turns::absent);
  taken_.swap(section_);
  section_.clear();
  return {taken_, 8 * taken_.size()};
}

}  // namespace tickwire::detail
