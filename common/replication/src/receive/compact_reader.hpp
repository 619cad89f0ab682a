#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "codec/compact_format.hpp"
#include "replication/receive/state_editor.hpp"

namespace tickwire::detail {

/// Carries out the instructions of Tick.compact.
class CompactReader {
 public:
  explicit CompactReader(StateEditor& editor) : editor_(editor) {}

  void begin_tick();
  /// Takes the field of each piece in turn. Throws if it is malformed or does not fit the state.
  void read(std::string_view bytes);

 private:
  void carry_out(Instruction instruction);
  void read_leavers(bool destroyed);
  void read_moved();
  void read_entered();
  void read_change(Instruction instruction);
  void read_restep();

  void read_places(std::vector<Slot>& places, bool may_repeat, std::size_t end);
  void read_ids(std::size_t count, std::vector<EntityId>& ids);
  Key read_key();
  Part read_name();
  void read_targets(const Part& name);
  const Part& part_of(Part& name, std::size_t row) const;
  void read_values(Part name);
  void read_edits(Part name);
  void read_lanes(Table& table, bool edits);
  void spend(std::size_t bytes);

  StateEditor& editor_;
  BitReader in_{{}};
  Group* group_ = nullptr;
  // A few bits can rebuild a large value, so there is a limit to that in one tick.
  std::size_t rebuilt_bytes_ = 0;

  // The rows of the instruction at hand, and the entities that are entering.
  std::vector<Slot> slots_;
  std::vector<EntityId> ids_;
  std::vector<bool> changed_;
  std::vector<Slot> entering_;
  std::vector<std::int64_t> numbers_;
};

}  // namespace tickwire::detail
