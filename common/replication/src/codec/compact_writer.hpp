#pragma once

#include <optional>
#include <vector>

#include "codec/compact_format.hpp"
#include "replication/codec/section_writer.hpp"

namespace tickwire::detail {

/// Writes the instructions of Tick.compact that act on one group.
class CompactWriter final : public SectionWriter {
 public:
  explicit CompactWriter(std::span<std::uint64_t> tally) : SectionWriter(tally) {}

  void destroyed(std::span<const Occupant> gone) override;
  void departed(std::span<const Occupant> gone) override;
  void moved(std::span<const Occupant> arrived) override;
  void entered(const Group& group, std::span<const Slot> slots) override;
  void changed(const Group& group, std::span<const PartChange> changes) override;
  void columns(const Group& group, const ColumnBlock& block) override;
  void restepped(const Group& from, const Group& to, int shift) override;
  void checksum(std::uint32_t sum) override;

 private:
  /// A part of one entity, among others that differ from it only in their target.
  struct Row {
    /// Its slot, or its position among the entities that enter.
    std::uint32_t place;
    Slot slot;
    const Part* part;
    const PartChange::Before* before = nullptr;
  };
  using Rows = std::span<const Row>;

  Written take() override;
  void append_bytes(const Sections& sections) override;
  void begin(Instruction instruction);
  void write_occupants(Instruction instruction, std::span<const Occupant> occupants);
  void write_entities(const Group& group, std::span<const Slot> slots);
  void write_uids(const Group& group, std::span<const Slot> slots);
  void write_entering_part(const Group& group, Rows rows, std::size_t entities);
  void write_change(Instruction instruction, const Group& group, Rows rows);
  void write_name(const Part& part);
  void write_key(const Key& key);
  template <class Items, class Place>
  void write_places(const Items& items, const Place& place_of);
  template <class Items, class Id>
  void write_ids(const Items& items, const Id& id_of);
  template <class Items, class Number>
  std::span<const std::int64_t> column_of(const Items& items, const Number& number_of);
  void write_values(const Group& group, Rows rows);
  void write_edits(const Group& group, Rows rows);
  void write_lane_edits(const Table& table, Rows rows);
  void write_steps(const Table& table, Rows rows);

  BitString out_;
  // Set while a `columns` instruction is open.
  std::optional<ColumnWriter> columns_;
  std::vector<Row> rows_;
  std::vector<std::int64_t> numbers_;
};

}  // namespace tickwire::detail
