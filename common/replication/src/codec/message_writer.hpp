#pragma once

#include <string>

#include "replication/codec/section_writer.hpp"

namespace tickwire::detail {

/// Writes the fields of v1::Section, for the plain and the packed format.
class MessageWriter final : public SectionWriter {
 public:
  MessageWriter(bool packs, std::span<std::uint64_t> tally) : SectionWriter(tally), packs_(packs) {}

  void destroyed(std::span<const Occupant> gone) override;
  void departed(std::span<const Occupant> gone) override;
  void moved(std::span<const Occupant> arrived) override;
  void entered(const Group& group, std::span<const Slot> slots) override;
  void changed(const Group& group, std::span<const PartChange> changes) override;
  void columns(const Group& group, const ColumnBlock& block) override;
  void restepped(const Group& from, const Group& to, int shift) override;
  void checksum(std::uint32_t sum) override;

 private:
  Written take() override;
  void append_bytes(const Sections& sections) override;
  std::size_t size() const { return section_.size() + columns_.bytes().size(); }
  void write_ids(unsigned field, std::span<const Occupant> occupants);
  void write_entity(const Group& group, Slot slot);
  template <class Write>
  void write_change(const Group& group, Slot slot, const Write& write_part);
  void write_component(const Group& group, Slot slot, const Table& table, bool with_steps);
  void write_extra(unsigned field, const Part& part, std::string_view value);

  bool packs_;
  std::string section_;
  std::string taken_;
  BitString columns_;
  ColumnWriter column_writer_{Turns::absent};
};

}  // namespace tickwire::detail
