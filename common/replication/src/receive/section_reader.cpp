#include "receive/section_reader.hpp"

#include <algorithm>

#include "schema/wire/key_codec.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {
namespace {

void apply_entered(const v1::Entity& entity, Group& group, StateEditor& editor) {
  const EntityId id(entity.id());
  const Slot slot = entity.slot();
  editor.begin_entering(group, slot, id, entity.has_uid() ? key_from_proto(entity.uid()) : Key());
  for (const v1::Part& proto : entity.parts()) {
    const Part part = part_from_proto(proto, group.schema());
    group.set(slot, part, proto.value());
    editor.note_stored(group, part, proto.value().size());
    if (proto.steps().empty()) continue;
    Table* table = group.find_table(part);
    if (table == nullptr || static_cast<std::size_t>(proto.steps_size()) > table->lanes()) {
      refuse_entity(id, group, "has more steps than lanes");
    }
    std::ranges::copy(proto.steps(), table->edit(slot) + table->lanes());
  }
  editor.end_entering(group, slot);
}

void apply_changed(const v1::Entity& entity, Group& group, StateEditor& editor) {
  const Slot slot = editor.slot_of(group, EntityId(entity.id()), "changes");
  for (const v1::Part& proto : entity.removed()) {
    const Part part = part_from_proto(proto, group.schema());
    if (group.remove(slot, part)) editor.note_change(group, slot, part, true, false);
  }
  for (const v1::Part& proto : entity.parts()) {
    const Part part = part_from_proto(proto, group.schema());
    const bool before = part.target && group.has(slot, part);
    if (group.set(slot, part, proto.value())) editor.note_change(group, slot, part, before, true);
    editor.note_stored(group, part, proto.value().size());
  }
}

}  // namespace

void apply_section(const v1::Section& section, StateEditor& editor) {
  Group& group = editor.group(section.group());
  for (const std::uint64_t gone : section.destroyed()) {
    editor.destroy(group, editor.slot_of(group, EntityId(gone), "is destroyed"));
  }
  for (const std::uint64_t gone : section.departed()) editor.depart(group, EntityId(gone));
  for (const v1::Entity& entity : section.entered()) apply_entered(entity, group, editor);
  for (const v1::Entity& entity : section.changed()) apply_changed(entity, group, editor);
  if (!section.packed().empty()) {
    BitReader in(section.packed());
    editor.apply_columns(group, in, Turns::absent);
  }
  if (section.has_checksum()) editor.check(group, section.checksum());
}

}  // namespace tickwire::detail
