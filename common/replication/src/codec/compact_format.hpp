// What the writer and the reader of Tick.compact must agree on. docs/reference/protocol.md
// specifies it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tickwire::detail {

/// The numbers are those on the wire, where the first ones take the fewest bits.
enum class Instruction : std::uint8_t {
  next_group,
  columns,
  group,
  departed,
  entered,
  edited,
  destroyed,
  moved,
  added,
  removed,
  checksum,
  align,
  restep,
};

/// One list of slots has no more than this.
inline constexpr std::size_t max_listed_slots = 1024;

}  // namespace tickwire::detail
