#include "receive/compact_reader.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "codec/column_format.hpp"
#include "codec/numbers.hpp"
#include "codec/value_codec.hpp"
#include "replication/codec/framing.hpp"
#include "schema/wire/key_codec.hpp"
#include "tickwire/v1/key.pb.h"

namespace tickwire::detail {
namespace {

[[noreturn]] void refuse_instruction(const std::string& problem) {
  throw Error("a compact instruction " + problem);
}

// It stands for the targets that follow a name.
constexpr EntityId some_target{1};

}  // namespace

void CompactReader::begin_tick() {
  group_ = nullptr;
  rebuilt_bytes_ = 0;
}

void CompactReader::read(std::string_view bytes) {
  in_ = BitReader(bytes);
  while (!in_.at_padding()) {
    const std::uint64_t number = in_.code(0);
    if (number > static_cast<std::uint64_t>(Instruction::restep)) {
      refuse_instruction("has the unknown number " + std::to_string(number));
    }
    carry_out(static_cast<Instruction>(number));
    if (in_.overrun()) refuse_instruction("is cut short");
  }
}

void CompactReader::carry_out(Instruction instruction) {
  if (instruction == Instruction::next_group || instruction == Instruction::group) {
    const std::uint64_t next = std::uint64_t{group_ != nullptr ? group_->id() : 0} + 2;
    const std::uint64_t number = instruction == Instruction::group ? in_.code(1) : next;
    if (number > std::numeric_limits<GroupId>::max()) refuse_instruction("names no group");
    group_ = &editor_.group(static_cast<GroupId>(number));
    return;
  }
  if (instruction == Instruction::align) return in_.align();
  if (group_ == nullptr) group_ = &editor_.group(0);
  switch (instruction) {
    case Instruction::columns:
      return editor_.apply_columns(*group_, in_, Turns::present);
    case Instruction::destroyed:
    case Instruction::departed:
      return read_leavers(instruction == Instruction::destroyed);
    case Instruction::moved:
      return read_moved();
    case Instruction::entered:
      return read_entered();
    case Instruction::restep:
      return read_restep();
    case Instruction::checksum:
      return editor_.check(*group_, static_cast<std::uint32_t>(in_.bits(32)));
    default:
      return read_change(instruction);
  }
}

void CompactReader::read_places(std::vector<Slot>& places, bool may_repeat, std::size_t end) {
  const std::uint64_t last = in_.code(0);
  if (last >= max_listed_slots) refuse_instruction("lists too many slots");
  numbers_.resize(last + 1);
  read_numbers(in_, numbers_);
  places.clear();
  std::int64_t next = 0;
  for (const std::int64_t gap : numbers_) {
    if (gap < (may_repeat && next > 0 ? -1 : 0) || gap >= static_cast<std::int64_t>(end) - next) {
      refuse_instruction("names a slot that group " + std::to_string(group_->id()) +
                         " does not have");
    }
    next += gap;
    places.push_back(static_cast<Slot>(next++));
  }
}

void CompactReader::read_ids(std::size_t count, std::vector<EntityId>& ids) {
  numbers_.resize(2 * count);
  read_series(in_, std::span(numbers_).first(count));
  read_numbers(in_, std::span(numbers_).last(count));
  ids.clear();
  for (std::size_t i = 0; i < count; ++i) {
    ids.emplace_back(static_cast<std::uint32_t>(numbers_[i]),
                     static_cast<std::uint32_t>(numbers_[count + i]));
    if (!ids.back() || (numbers_[i] | numbers_[count + i]) >> 32U != 0) {
      refuse_instruction("has an id that is out of range");
    }
  }
}

Key CompactReader::read_key() {
  v1::Key proto;
  parse_frame(in_.text(read_number(in_)), proto, editor_.state().limit());
  Key key = key_from_proto(proto);
  if (key.empty()) refuse_instruction("has an empty key");
  return key;
}

Part CompactReader::read_name() {
  const std::vector<WireType>& types = group_->schema().types();
  const std::uint64_t type = in_.code(1);
  Part name;
  if (type > 0) {
    if (type > types.size() || types[type - 1].kind != TypeKind::component) {
      throw Error("type " + std::to_string(type - 1) + " is not a component of the schema");
    }
    name.type = static_cast<TypeNumber>(type - 1);
  }
  if (in_.flag()) {
    if (in_.flag()) name.target = some_target;
    if (in_.flag()) name.key = read_key();
  }
  if (type == 0 && name.key.empty()) throw Error("a part has neither a type nor a tag");
  return name;
}

void CompactReader::read_targets(const Part& name) {
  if (name.target) read_ids(slots_.size(), ids_);
}

const Part& CompactReader::part_of(Part& name, std::size_t row) const {
  if (name.target) name.target = ids_[row];
  return name;
}

void CompactReader::spend(std::size_t bytes) {
  const MemoryLimit limit = editor_.state().limit();
  rebuilt_bytes_ += bytes;
  limit.require(rebuilt_bytes_ / 4 <= limit.bytes(), "what one tick rewrites");
}

void CompactReader::read_leavers(bool destroyed) {
  read_places(slots_, false, group_->ids().size());
  for (const Slot slot : slots_) {
    const EntityId id = group_->ids()[slot];
    if (!id && destroyed) refuse_instruction("destroys the free slot " + std::to_string(slot));
    // The slot of one that departs is free if an earlier instruction has moved it.
    if (!id) continue;
    spend(group_->weight_of(slot));
    destroyed ? editor_.destroy(*group_, slot) : editor_.depart(*group_, id);
  }
}

void CompactReader::read_moved() {
  read_places(slots_, false, max_mirrored_entities);
  read_ids(slots_.size(), ids_);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    editor_.move(*group_, slots_[i], ids_[i]);
    spend(group_->weight_of(slots_[i]));
  }
}

void CompactReader::read_entered() {
  read_places(entering_, false, max_mirrored_entities);
  read_ids(entering_.size(), ids_);
  slots_.clear();
  if (in_.flag()) read_places(slots_, false, entering_.size());
  auto named = slots_.begin();
  for (std::size_t i = 0; i < entering_.size(); ++i) {
    const bool has_uid = named != slots_.end() && *named == i;
    if (has_uid) ++named;
    editor_.begin_entering(*group_, entering_[i], ids_[i], has_uid ? read_key() : Key());
  }
  for (std::size_t start = in_.position(); in_.flag(); start = in_.position()) {
    const Part name = read_name();
    if (in_.flag()) {
      slots_ = entering_;
    } else {
      read_places(slots_, static_cast<bool>(name.target), entering_.size());
      for (Slot& slot : slots_) slot = entering_[slot];
    }
    read_targets(name);
    read_values(name);
    editor_.note_bits(name, in_.position() - start);
  }
  for (const Slot slot : entering_) editor_.end_entering(*group_, slot);
}

void CompactReader::read_change(Instruction instruction) {
  const std::size_t start = in_.position();
  Part name = read_name();
  read_places(slots_, static_cast<bool>(name.target), group_->ids().size());
  read_targets(name);
  const bool before = instruction != Instruction::added;
  const bool after = instruction != Instruction::removed;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Part& part = part_of(name, i);
    const EntityId id = group_->ids()[slots_[i]];
    if (!id) refuse_instruction("changes the free slot " + std::to_string(slots_[i]));
    if (group_->has(slots_[i], part) != before) {
      refuse_entity(id, *group_,
                    before ? "does not have the part that changes" : "already has the new part");
    }
    if (!after) group_->remove(slots_[i], part);
    if (before != after) editor_.note_change(*group_, slots_[i], part, before, after);
    editor_.note_stored(*group_, part, 0);
  }
  if (after) before ? read_edits(name) : read_values(name);
  editor_.note_bits(name, in_.position() - start);
}

void CompactReader::read_restep() {
  group_->prune();
  const std::int64_t shift = read_signed(in_);
  const std::uint64_t position = in_.code(0);
  const std::uint64_t first = in_.code(0);
  const std::uint64_t last = in_.code(0);
  if (shift < -63 || shift > 63) refuse_instruction("shifts steps by more than 63 bits");
  if (last >= max_listed_slots) refuse_instruction("lists too many slots");
  slots_.resize(last + 1);
  Table* table = position < group_->tables().size() ? &group_->tables()[position] : nullptr;
  if (table == nullptr || first >= group_->ids().size() ||
      !table->contains(static_cast<Slot>(first)) ||
      !table->list_from(static_cast<Slot>(first), slots_)) {
    refuse_instruction("changes the steps of rows that the mirror does not have");
  }
  spend(slots_.size() * std::max<std::size_t>(table->lanes(), 1));
  numbers_.resize(slots_.size());
  for (std::size_t lane = table->lanes(); lane < 2 * table->lanes(); ++lane) {
    read_numbers(in_, numbers_);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      std::int64_t& step = table->edit(slots_[i])[lane];
      step = wrapping_add(shifted_step(step, static_cast<int>(shift)), numbers_[i]);
    }
  }
}

void CompactReader::read_values(Part name) {
  static constexpr std::array<std::int64_t, max_lanes> zeros{};
  const WireSchema& schema = group_->schema();
  const bool is_component = name.kind() == Part::Kind::component;
  const bool has_bytes =
      name.type != Part::no_type && (!is_component || schema.types()[name.type].has_rest);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Part& part = part_of(name, i);
    const std::string bytes =
        has_bytes ? read_value(in_, schema, part, {}, editor_.state().limit()) : std::string();
    is_component ? group_->set_row(slots_[i], part, zeros.data(), bytes)
                 : group_->set(slots_[i], part, bytes);
    editor_.note_stored(*group_, part, bytes.size());
    spend(bytes.size());
  }
  if (is_component) read_lanes(*group_->find_table(name), false);
}

void CompactReader::read_edits(Part name) {
  if (name.type == Part::no_type) refuse_instruction("edits a part that has no value");
  Table* table = name.target ? nullptr : group_->find_table(name);
  changed_.assign(slots_.size(), false);
  for (std::size_t i = 0; i < slots_.size() && (table == nullptr || table->has_rest()); ++i) {
    const Part& part = part_of(name, i);
    const std::string_view before = group_->kept_bytes(slots_[i], part);
    const std::string bytes =
        read_value(in_, group_->schema(), part, before, editor_.state().limit());
    spend(std::max(before.size(), bytes.size()));
    changed_[i] = bytes != before;
    if (table != nullptr) {
      table->set_rest(slots_[i], bytes);
    } else {
      group_->set(slots_[i], part, bytes);
    }
    editor_.note_stored(*group_, part, bytes.size());
  }
  if (table != nullptr) read_lanes(*table, true);
  // An entity that has moved may have other steps, and the same value.
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (changed_[i]) editor_.note_change(*group_, slots_[i], part_of(name, i), true, true);
  }
}

// Adds to the lanes, which in a new row are 0.
void CompactReader::read_lanes(Table& table, bool edits) {
  const std::size_t lanes = table.lanes();
  if (lanes == 0) return;
  numbers_.resize(slots_.size());
  const bool glides = edits && in_.flag();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    edits ? read_numbers(in_, numbers_) : read_series(in_, numbers_);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      std::int64_t* const cell = table.edit(slots_[i]) + lane;
      const std::int64_t change = wrapping_add(numbers_[i], glides ? cell[lanes] : 0);
      cell[0] = wrapping_add(cell[0], change);
      cell[lanes] = glides ? change : 0;
      if (edits && change != 0) changed_[i] = true;
    }
  }
  if (glides || !in_.flag()) return;
  for (std::size_t lane = lanes; lane < 2 * lanes; ++lane) {
    read_numbers(in_, numbers_);
    for (std::size_t i = 0; i < slots_.size(); ++i) table.edit(slots_[i])[lane] = numbers_[i];
  }
}

}  // namespace tickwire::detail
